"""The head that links a stretch to its frames, cues or speakers."""

from collections.abc import Sequence

import numpy
from thinc.api import Model

from spacy_stwr.arrays import Floats, Ints, add_rows, sigmoid, softmax
from spacy_stwr.engines.neural.heads import linkable
from spacy_stwr.engines.neural.heads.dense import make_head
from spacy_stwr.engines.neural.shape import TYPES
from spacy_stwr.engines.neural.tagged import Stretches, Tagged
from spacy_stwr.schema import SPEAKERS, Extent

# The best mention is linked from this probability on, a further one from the second.
_BEST, _FURTHER = 0.25, 0.6
_AND = frozenset({"und", "oder", "sowie"})


def make_linker(vectors: int) -> Model:
    """Two logits for a pair: is it the best of the stretch's mentions, and is it one of them?"""
    widths = [linkable.PAIR_FEATURES, 4 * vectors + len(TYPES), vectors]
    return make_head(widths, hidden=96, outputs=2)


class Linking:
    """One role's mentions, scored against each stretch.

    `choice` is stretches × places, a softmax whose last place stands for no mention at all.
    """

    def __init__(
        self,
        linker: Model,
        role: str,
        tagged: Tagged,
        stretches: Stretches,
        totals: numpy.ndarray,
        mentions: linkable.Mentions,
    ) -> None:
        self._mentions, self._stretches = mentions, stretches
        self._role, self._forms = role, tagged.forms
        self._grid: Ints = numpy.full((len(stretches), 1), -1)
        if len(mentions.heads):
            self._grid = linkable.choose_pairs(mentions, stretches, role)
        self._tried = self._grid >= 0
        logits = numpy.full((2, len(stretches), self._grid.shape[1] + 1), -1e4, numpy.float32)
        logits[0, :, -1] = 0
        self._has_pairs = bool(self._tried.any())
        if self._has_pairs:
            pairs = self._tried.nonzero()[0], self._grid[self._tried]
            first = pairs[1].min()
            self._heads, places = mentions.heads[first : pairs[1].max() + 1], pairs[1] - first
            corners = tagged.vectors[stretches.corners].reshape(len(stretches), -1)
            inputs = [
                (linkable.describe_pairs(tagged, totals, mentions, stretches, pairs), None),
                (numpy.hstack([corners, stretches.one_hot]), pairs[0]),
                (tagged.vectors[self._heads], places),
            ]
            scored, self._backprop = linker.begin_update(inputs)
            logits[:, :, :-1][:, self._tried] = scored.T
        self.choice, self._belongs = softmax(logits[0]), sigmoid(logits[1, :, :-1])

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
        numbers = self._grid[chosen]
        starts, ends = self._mentions.starts[numbers], self._mentions.ends[numbers]
        links: list[list[Extent]] = [[] for _ in choice]
        for row, start, end in numpy.array([chosen.nonzero()[0], starts, ends]).T.tolist():
            links[row].append((start, end))
        if self._role == SPEAKERS and (several := [n for n, own in enumerate(links) if own[1:]]):
            heads, _ = self.best()
            for row in several:
                links[row] = [e for e in links[row] if self._is_joined(e, heads[row])]
        return links

    def _is_joined(self, mention: Extent, best: int) -> bool:
        """Joint speakers are named together: "Anna und ihr Bruder", and not "Anna zu Karl"."""
        start, end = mention
        between = self._forms[min(end, best + 1) : max(start, best)]
        return start <= best < end or (len(between) < 6 and not _AND.isdisjoint(between))

    def learn(self, gold: Sequence[list[Extent] | None], d_vectors: Floats, weight: float) -> float:
        """Backpropagate towards each stretch's gold mentions (None: unknown); return the loss."""
        if not self._has_pairs:
            return 0.0
        starts, ends = self._mentions.starts[self._grid], self._mentions.ends[self._grid]
        right = numpy.zeros(self.choice.shape, dtype=bool)
        for row, extents in enumerate(gold):
            for start, end in extents or ():
                right[row, :-1] |= self._tried[row] & (starts[row] < end) & (ends[row] > start)
        right[:, -1] = ~right.any(axis=1)
        known = numpy.array([extents is not None for extents in gold])[:, None]
        mass = (self.choice * right).sum(axis=1, keepdims=True) + 1e-12
        d_choice = (self.choice - self.choice * right / mass)[:, :-1] * known
        d_belongs = 0.3 * (self._belongs - right[:, :-1]) * known
        gradient = numpy.stack([d_choice[self._tried], d_belongs[self._tried]], axis=1)
        _, d_corners, d_heads = self._backprop(weight * gradient)
        width = d_vectors.shape[1]
        d_corners = d_corners[:, : 4 * width].reshape(-1, width)
        add_rows(d_vectors, self._stretches.corners.ravel(), d_corners)
        add_rows(d_vectors, self._heads, d_heads)
        return float(-(numpy.log(mass) * known).sum())
