"""Turn words into an encoder's word pieces, and the pieces' vectors back into one for each word."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy

from spacy_stwr.arrays import Floats, Ints
from spacy_stwr.engines.embedders.embedder import Excerpt
from spacy_stwr.german.quotes import CLOSING, OPENING
from spacy_stwr.german.spelling import DASH, modern_spellings

# Some encoders know only the marks of a typewriter.
_TYPED = {OPENING: ['"'], CLOSING: ['"'], DASH: ["-"]}


class Vocabulary(NamedTuple):
    """`split` gives a word's piece ids. The others are the ids of the special pieces."""

    split: Callable[[str], list[int]]
    first: int
    last: int
    unknown: int


class Pieces:
    """An excerpt as `rows` of piece ids. It has several only if one would be too long."""

    def __init__(
        self, words: list[list[int]], *, prefix: list[int], suffix: list[int], limit: int
    ) -> None:
        ids = [piece for word in words for piece in word]
        room = limit - len(prefix) - len(suffix)
        size = -(-len(ids) // -(-len(ids) // room))
        self.rows: list[Ints] = [
            numpy.array(prefix + ids[start : start + size] + suffix, dtype=numpy.int64)
            for start in range(0, len(ids), size)
        ]
        self._own = numpy.concatenate(
            [
                [False] * len(prefix)
                + [True] * (len(row) - len(prefix) - len(suffix))
                + [False] * len(suffix)
                for row in self.rows
            ]
        )
        self._counts = numpy.array([len(word) for word in words])

    def pool(self, vectors: list[Floats]) -> Floats:
        """The mean vector of each word's pieces, given the vectors of each row."""
        starts = self._counts.cumsum() - self._counts
        sums = numpy.add.reduceat(numpy.concatenate(vectors)[self._own], starts)
        return numpy.divide(sums, self._counts[:, None], dtype=numpy.float32)

    def spread(self, gradient: Floats) -> list[Floats]:
        """The gradient of each row, given that of `pool`."""
        spread = numpy.zeros((len(self._own), gradient.shape[1]), dtype=numpy.float32)
        spread[self._own] = (gradient / self._counts[:, None]).repeat(self._counts, axis=0)
        return numpy.split(spread, numpy.cumsum([len(row) for row in self.rows])[:-1])


class Splitter:
    """Splits each word in the spelling that the encoder knows best: the one with fewest pieces."""

    def __init__(self, vocabulary: Vocabulary, *, limit: int) -> None:
        self._vocabulary, self._limit = vocabulary, limit
        self._split_word = lru_cache(maxsize=2**17)(self._split)

    def _split(self, form: str) -> list[int]:
        unknown = self._vocabulary.unknown
        form = form.encode(errors="replace").decode()
        spellings = [f" {spelling}" for spelling in modern_spellings(form) + _TYPED.get(form, [])]
        options = map(self._vocabulary.split, spellings)
        return min(options, key=lambda ids: (unknown in ids, len(ids))) or [unknown]

    def __call__(self, excerpt: Excerpt) -> Pieces:
        opening = self._split_word(OPENING) if excerpt.in_quotation else []
        return Pieces(
            [self._split_word(form) for form in excerpt.forms],
            prefix=[self._vocabulary.first, *opening],
            suffix=[self._vocabulary.last],
            limit=self._limit,
        )
