"""The tagger's output for one text, in the shape in which the heads read it."""

from collections.abc import Sequence

import numpy

from spacy_stwr.arrays import Floats, Ints, list_places, sigmoid
from spacy_stwr.engines.neural.shape import CHANNELS, COLUMN, TYPES
from spacy_stwr.engines.protocol import Candidate
from spacy_stwr.german.words import Words
from spacy_stwr.schema import Extent


class Tagged:
    """`scores` is words × CHANNELS; `vectors` has a row for each word."""

    def __init__(self, outputs: Floats, words: Words, focus: Extent) -> None:
        self.scores = sigmoid(outputs[:, : len(CHANNELS)])
        self.vectors = outputs[:, len(CHANNELS) :]
        self.forms = words.forms[slice(*focus)]
        self.is_word = words.is_word[slice(*focus)]
        self.ends_sentence = words.ends_sentence[slice(*focus)]
        # For each word, the start and the end of its text, or of the focus.
        self.bounds = [edge[slice(*focus)].clip(*focus) - focus[0] for edge in words.bounds]

    def __len__(self) -> int:
        return len(self.scores)

    def channel(self, name: str) -> Floats:
        return self.scores[:, COLUMN[name]]


class Stretches:
    """Candidates as arrays. `corners` are each one's first and last word and its two neighbours.

    `floors` and `ceilings` are the first and the last word of each one's text, as columns.
    """

    def __init__(self, candidates: Sequence[Candidate], tagged: Tagged) -> None:
        table = numpy.array([(c.start, c.end, TYPES.index(c.type)) for c in candidates])
        self.starts: Ints = table[:, 0]
        self.ends: Ints = table[:, 1]
        self.types: Ints = table[:, 2]
        self.one_hot = numpy.eye(len(TYPES), dtype=numpy.float32)[self.types]
        self.floors: Ints = tagged.bounds[0][self.starts, None]
        self.ceilings: Ints = tagged.bounds[1][self.starts, None] - 1
        corners = table[:, [0, 1, 0, 1]] + [0, -1, -1, 0]
        self.corners: Ints = numpy.minimum(numpy.maximum(corners, self.floors), self.ceilings)

    def __len__(self) -> int:
        return len(self.starts)

    def means(self, values: Floats) -> Floats:
        """The mean row of `values` over each stretch."""
        lengths = self.ends - self.starts
        sums = numpy.add.reduceat(values[self.members()], lengths.cumsum() - lengths)
        return numpy.divide(sums, lengths[:, None], dtype=numpy.float32)

    def members(self) -> Ints:
        """The words of all stretches, one stretch after the other."""
        return list_places(self.starts, self.ends - self.starts)
