"""The *segment* score: a segment is positive if a stretch of the type touches it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy
from spacy.tokens import Doc

from spacy_stwr.arrays import Bools, Ints
from spacy_stwr.evaluation.scores import Tally
from spacy_stwr.records import get_stretches
from spacy_stwr.schema import SEGMENTS_KEY, TYPES, Record, Stretch

SEGMENT = "segment"


def locate_segments(doc: Doc) -> Ints:
    """The segments' first characters and their ends, as two rows."""
    extents = [(segment.start_char, segment.end_char) for segment in doc.spans[SEGMENTS_KEY]]
    return numpy.array(extents, dtype=numpy.int64).reshape(-1, 2).T


def find_touched(segments: Ints, stretches: Iterable[Stretch]) -> Bools:
    """Segments × TYPES. A stretch with two types counts for both, as in the 2019 paper."""
    starts, ends = segments
    touched = numpy.zeros((len(starts), len(TYPES)), dtype=bool)
    for stretch in stretches:
        first = ends.searchsorted(stretch.start_char, side="right")
        columns = [TYPES.index(name) for name in stretch.types]
        touched[first : starts.searchsorted(stretch.end_char), columns] = True
    return touched


def is_complete(gold: Record) -> bool:
    return set(TYPES) <= set(gold.annotated)


class SegmentScorer:
    """Sums the score over the documents that have segments and are labelled for all four types."""

    def __init__(self) -> None:
        self.tallies: defaultdict[str, Tally] = defaultdict(Tally)

    def add(self, gold: Record, doc: Doc) -> None:
        if SEGMENTS_KEY in doc.spans and is_complete(gold):
            segments = locate_segments(doc)
            sides: Sequence = (get_stretches(doc), gold.stretches)
            found, wanted = (find_touched(segments, side or ()) for side in sides)
            for column, name in enumerate(TYPES):
                self.tallies[f"{SEGMENT}_{name}"].add_masks(found[:, column], wanted[:, column])
