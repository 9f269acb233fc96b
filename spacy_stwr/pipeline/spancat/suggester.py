"""Candidates for spaCy's stock `spancat`: runs of clauses, quotations and paragraphs."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Ops, get_current_ops
from thinc.types import Ragged

from spacy_stwr.decoding.extents import find_runs
from spacy_stwr.german.context import find_quote_depth
from spacy_stwr.german.words import split_words
from spacy_stwr.records import get_text
from spacy_stwr.schema import Extent

_COORDINATORS = {"und", "oder", "aber"}
_STOPS = {".", "!", "?"}


def _find_clauses(doc: Doc) -> list[Extent]:
    """Runs of words between punctuation marks. A coordinating conjunction is one of its own."""
    clauses: list[Extent] = []
    after_break = True
    for token in doc:
        if token.is_space:
            continue
        coordinates = token.text in _COORDINATORS
        if not token.is_punct:
            start = token.i if after_break or coordinates else clauses.pop()[0]
            clauses.append((start, token.i + 1))
        after_break = token.is_punct or coordinates
    return clauses


def suggest(doc: Doc, *, max_clauses: int) -> list[Extent]:
    """Every run of up to `max_clauses` clauses, with and without its full stop, and quotations."""
    clauses = _find_clauses(doc)
    extents = set()
    for number, (start, _) in enumerate(clauses):
        for _, end in clauses[number : number + max_clauses]:
            if doc[end - 1].text not in _COORDINATORS:
                extents.add((start, end))
            if end < len(doc) and doc[end].text in _STOPS:
                extents.add((start, end + 1))
    words = split_words(get_text(doc))
    for quotation in words.quotations:
        if span := doc.char_span(*words.characters(*quotation), alignment_mode="expand"):
            extents.add((span.start, span.end))
    return sorted(extents)


def suggest_long(doc: Doc, *, max_clauses: int) -> list[Extent]:
    """The same, and candidates for long stretches.

    These are the rest of a sentence from each clause on, the paragraphs, and the text that a
    quotation mark without a partner sets off.
    """
    words = split_words(get_text(doc))
    if not len(words):
        return []
    runs = find_runs(find_quote_depth(words) > words.depth, threshold=1)
    runs += pairwise([0, *words.paragraph_starts.tolist(), len(words)])
    spans = (doc.char_span(*words.characters(*run), alignment_mode="expand") for run in runs)
    extents = {(span.start, span.end) for span in spans if span}
    stops = [token.i for token in doc if token.text in _STOPS]
    for start, _ in _find_clauses(doc):
        if (number := bisect_left(stops, start)) < len(stops):
            extents |= {(start, stops[number]), (start, stops[number] + 1)}
    return sorted(extents.union(suggest(doc, max_clauses=max_clauses)))


def _make_suggester(find: Callable[[Doc], list[Extent]]) -> Callable[..., Ragged]:
    def suggester(docs: Iterable[Doc], *, ops: Ops | None = None) -> Ragged:
        ops = ops or get_current_ops()
        found = [find(doc) for doc in docs]
        table: Any = numpy.array([extent for extents in found for extent in extents], dtype="i")
        return Ragged(ops.asarray2i(table.reshape(-1, 2)), ops.asarray1i([len(f) for f in found]))

    return suggester


@registry.misc("spacy_stwr.ClauseSuggester.v1")
def build_clause_suggester(max_clauses: int) -> Callable[..., Ragged]:
    return _make_suggester(partial(suggest, max_clauses=max_clauses))


@registry.misc("spacy_stwr.ClauseSuggester.v2")
def build_long_suggester(max_clauses: int) -> Callable[..., Ragged]:
    return _make_suggester(partial(suggest_long, max_clauses=max_clauses))
