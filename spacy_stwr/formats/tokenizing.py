"""Tokens for the writers that need them, though a record has only characters."""

import re
from functools import cache
from itertools import pairwise

import spacy
from spacy.language import Language

from spacy_stwr.german.tokenizer import make_tokenizer
from spacy_stwr.records import tokenize
from spacy_stwr.schema import Extent, Record


@cache
def blank_pipeline() -> Language:
    """A pipeline with the tokenizer of `spacy_stwr.load()`, and with no component."""
    nlp = spacy.blank("de")
    nlp.tokenizer = make_tokenizer(nlp)
    return nlp


def find_tokens(record: Record) -> list[Extent]:
    """The tokens without white space, cut where a stretch starts or ends inside one."""
    edges = {at for s in record.stretches or () for at in (s.start_char, s.end_char)}
    tokens: list[Extent] = []
    for token in tokenize(record, blank_pipeline()):
        for run in re.finditer(r"\S+", token.text):
            start, end = token.idx + run.start(), token.idx + run.end()
            cuts = [start, *(at for at in range(start + 1, end) if at in edges), end]
            tokens += pairwise(cuts)
    return tokens
