"""Candidates for spaCy's stock `spancat`: runs of clauses, and quoted stretches."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Ops, get_current_ops
from thinc.types import Ragged

from spacy_stwr.german.words import split_words
from spacy_stwr.records import get_text
from spacy_stwr.schema import Extent

_COORDINATORS = {"und", "oder", "aber"}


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
            if end < len(doc) and doc[end].text in (".", "!", "?"):
                extents.add((start, end + 1))
    words = split_words(get_text(doc))
    for quotation in words.quotations:
        if span := doc.char_span(*words.characters(*quotation), alignment_mode="expand"):
            extents.add((span.start, span.end))
    return sorted(extents)


@registry.misc("spacy_stwr.ClauseSuggester.v1")
def build_clause_suggester(max_clauses: int) -> Callable[..., Ragged]:
    def suggester(docs: Iterable[Doc], *, ops: Ops | None = None) -> Ragged:
        ops = ops or get_current_ops()
        found = [suggest(doc, max_clauses=max_clauses) for doc in docs]
        table: Any = numpy.array([extent for extents in found for extent in extents], dtype="i")
        return Ragged(ops.asarray2i(table.reshape(-1, 2)), ops.asarray1i([len(f) for f in found]))

    return suggester
