"""The head that links a stretch to its frames, cues or speakers."""

from collections.abc import Sequence
from types import ModuleType
from typing import Any

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints, sigmoid, softmax
from spacy_stwr.engines.neural.heads import linkable
from spacy_stwr.engines.neural.heads.dense import Input, Parameters, apply_head, make_head
from spacy_stwr.engines.neural.shape import TYPES
from spacy_stwr.engines.neural.tagged import Stretches, Tagged
from spacy_stwr.schema import SPEAKERS, Extent

# The best mention is linked from this probability on, a further one from the second.
_BEST, _FURTHER = 0.25, 0.6
# The logit of a place that holds no mention.
UNTRIED = -1e4
_AND = frozenset({"und", "oder", "sowie"})


def make_linker(role: str, vectors: int) -> dict[str, Floats]:
    """Two logits for a pair: is it the best of the stretch's mentions, and is it one of them?"""
    widths = [linkable.PAIR_FEATURES, 4 * vectors + len(TYPES), vectors]
    return make_head(role, widths, hidden=96, outputs=2)


class Linking:
    """One role's mentions, scored against each stretch.

    `choice` is stretches × places, a softmax whose last place stands for no mention at all.
    `tried` says which of the other places hold a mention.
    """

    def __init__(
        self,
        parameters: Parameters,
        role: str,
        tagged: Tagged,
        stretches: Stretches,
        totals: numpy.ndarray,
        mentions: linkable.Mentions,
    ) -> None:
        self._mentions, self._stretches = mentions, stretches
        self._role, self._tagged = role, tagged
        self._grid: Ints = numpy.full((len(stretches), 1), -1)
        if len(mentions.heads):
            self._grid = linkable.choose_pairs(mentions, stretches, role)
        self.tried = self._grid >= 0
        logits = numpy.full((2, len(stretches), self._grid.shape[1] + 1), UNTRIED, numpy.float32)
        logits[0, :, -1] = 0
        self._has_pairs = bool(self.tried.any())
        if self._has_pairs:
            pairs = self.tried.nonzero()[0], self._grid[self.tried]
            self._pairs = pairs
            self._features = linkable.describe_pairs(tagged, totals, mentions, stretches, pairs)
            scored = apply_head(parameters, role, self.gather(tagged.vectors))
            logits[:, :, :-1][:, self.tried] = scored.T
        self.choice, self._belongs = softmax(logits[0]), sigmoid(logits[1, :, :-1])

    def gather(self, vectors: Any, xp: ModuleType = numpy) -> list[Input]:
        """The head's inputs for the tried pairs, given the words' vectors in `xp`'s arrays."""
        stretch, mention = self._pairs
        first = mention.min()
        corners = vectors[self._stretches.corners].reshape(len(self._stretches), -1)
        return [
            (xp.asarray(self._features), None),
            (xp.hstack([corners, xp.asarray(self._stretches.one_hot)]), stretch),
            (vectors[self._mentions.heads[first : mention.max() + 1]], mention - first),
        ]

    def best(self) -> tuple[Ints, Floats]:
        """For each stretch, the head word of its best mention, and the probability of any."""
        places = self.choice[:, :-1].argmax(axis=1)
        numbers = self._grid[numpy.arange(len(places)), places]
        heads, found = numpy.zeros_like(numbers), numbers >= 0
        heads[found] = self._mentions.heads[numbers[found]]
        return heads, 1 - self.choice[:, -1]

    def links(self) -> list[list[Extent]]:
        """Each stretch's mentions, in text order."""
        choice = self.choice[:, :-1]
        if not self._has_pairs:
            return [[] for _ in choice]
        top = choice.max(axis=1, keepdims=True)
        chosen = ((choice == top) | (self._belongs > _FURTHER)) & (top > _BEST)
        links: list[list[int]] = [[] for _ in choice]
        for row, number in zip(chosen.nonzero()[0], self._grid[chosen].tolist(), strict=True):
            links[row].append(number)
        if self._role == SPEAKERS:
            return list(map(self._choose_speakers, links, self.best()[0].tolist()))
        starts, ends = self._mentions.starts, self._mentions.ends
        return [[(int(starts[n]), int(ends[n])) for n in numbers] for numbers in links]

    def _choose_speakers(self, numbers: list[int], best: int) -> list[Extent]:
        joined = [n for n in numbers if len(numbers) == 1 or self._is_joined(n, best)]
        return sorted({linkable.skip_apposition(self._tagged, self._mentions, n) for n in joined})

    def _is_joined(self, number: int, best: int) -> bool:
        """Joint speakers are named together: "Anna und ihr Bruder", and not "Anna zu Karl"."""
        start, end = self._mentions.starts[number], self._mentions.ends[number]
        between = self._tagged.forms[min(end, best + 1) : max(start, best)]
        return start <= best < end or (len(between) < 6 and not _AND.isdisjoint(between))

    def find_right(self, gold: Sequence[list[Extent] | None]) -> Bools:
        """The places of `choice` that touch one of a stretch's gold mentions, or else the last."""
        starts, ends = self._mentions.starts[self._grid], self._mentions.ends[self._grid]
        right = numpy.zeros(self.choice.shape, dtype=bool)
        for row, extents in enumerate(gold):
            for start, end in extents or ():
                right[row, :-1] |= self.tried[row] & (starts[row] < end) & (ends[row] > start)
        right[:, -1] = ~right.any(axis=1)
        return right
