"""Several texts' words as one row, so that array code takes many short texts in one step.

Whatever reads them must keep within `bounds`, so that no text affects another's result.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

import numpy

from spacy_stwr.arrays import Ints
from spacy_stwr.german.words import Words
from spacy_stwr.schema import Extent


class _JoinedWords(Words):
    def __init__(self, parts: Sequence[Words]) -> None:
        self._parts = parts
        origins = numpy.array([0, *accumulate(len(part.text) for part in parts[:-1])])
        shifts = origins.repeat(numpy.diff(self.edges))
        super().__init__(
            "".join(part.text for part in parts),
            [form for part in parts for form in part.forms],
            numpy.concatenate([part.starts for part in parts]) + shifts,
            numpy.concatenate([part.ends for part in parts]) + shifts,
            self._gather([part.quotations for part in parts]),
            numpy.concatenate([part.single for part in parts]),
            self._gather([part.headings for part in parts]),
        )

    def _gather(self, extents: list[list[Extent]]) -> list[Extent]:
        moved = zip(self.edges, extents, strict=False)
        return [(start + edge, end + edge) for edge, own in moved for start, end in own]

    @property
    def parts(self) -> Sequence[Words]:
        return self._parts

    @cached_property
    def paragraph_starts(self) -> Ints:
        moved = zip(self.edges, self._parts, strict=False)
        return numpy.concatenate([part.paragraph_starts + edge for edge, part in moved])


def join_words(parts: Sequence[Words]) -> Words:
    """There must be a text, and none may be empty."""
    return _JoinedWords(parts) if parts[1:] else parts[0]
