"""The head that looks at a whole stretch: does it stand, in which medium, and is it factual?"""

from collections.abc import Mapping, Sequence

import numpy
from thinc.api import Model

from spacy_stwr.arrays import Floats, add_rows, logit, sigmoid, softmax
from spacy_stwr.engines.neural.heads.dense import make_head
from spacy_stwr.engines.neural.heads.linker import Linking
from spacy_stwr.engines.neural.shape import COLUMN, MEDIA, ROLES, TIERS, TYPES
from spacy_stwr.engines.neural.tagged import Stretches, Tagged
from spacy_stwr.engines.protocol import Gold
from spacy_stwr.schema import CUES, NONFACTUAL

_AVERAGED = [COLUMN[name] for name in (*TIERS, *MEDIA, NONFACTUAL)]
_FEATURES = len(TYPES) + len(_AVERAGED) + len(ROLES) + 10


def make_categorizer(vectors: int) -> Model:
    """The logits of a stretch: that it stands, that it is non-factual, and one for each medium."""
    return make_head([_FEATURES, 4 * vectors], hidden=128, outputs=2 + len(MEDIA))


def _describe(tagged: Tagged, stretches: Stretches, linked: list[Floats]) -> Floats:
    means = stretches.means(tagged.scores)[:, _AVERAGED]
    first, last, before, after = stretches.corners.T

    def own(words: numpy.ndarray, suffix: str) -> Floats:
        outer = COLUMN[TYPES[0] + suffix] + stretches.types
        return numpy.maximum(tagged.scores[words, outer], tagged.scores[words, outer + len(TYPES)])

    cover = means[numpy.arange(len(stretches)), stretches.types]
    evidence = numpy.array([cover, own(first, "_start"), own(last, "_end")])
    columns = [
        *evidence,
        *logit(evidence) / 3,
        own(before, ""),
        own(after, ""),
        numpy.log(stretches.ends - stretches.starts) / 3,
        stretches.ends - stretches.starts < 4,
        *linked,
    ]
    return numpy.hstack([stretches.one_hot, means, numpy.array(columns, dtype=numpy.float32).T])


class Categorization:
    """The probabilities `stands`, `nonfactual` and `media` (stretches × MEDIA)."""

    def __init__(
        self, head: Model, tagged: Tagged, stretches: Stretches, linkings: Mapping[str, Linking]
    ) -> None:
        self._stretches = stretches
        best = {role: linkings[role].best() for role in ROLES}
        self._cues, has_cue = best[CUES]
        self._has_cue = has_cue[:, None]
        vectors = [
            tagged.vectors[stretches.starts],
            tagged.vectors[stretches.ends - 1],
            tagged.vectors[self._cues] * self._has_cue,
            stretches.means(tagged.vectors),
        ]
        features = _describe(tagged, stretches, [best[role][1] for role in ROLES])
        logits, self._backprop = head.begin_update(
            [(features, None), (numpy.hstack(vectors), None)]
        )
        self.stands, self.nonfactual = sigmoid(logits[:, :2]).T
        self.media = softmax(logits[:, 2:])

    def learn(
        self, gold: Sequence[Gold | None], proposed: int, d_vectors: Floats, weight: float
    ) -> float:
        """Backpropagate towards each stretch's gold partner, and return the loss.

        Only the first `proposed` stretches come from the decoder, so only they can fail to stand.
        """
        gradient = numpy.zeros((len(gold), 2 + len(MEDIA)), dtype=numpy.float32)
        gradient[:proposed, 0] = self.stands[:proposed] - [bool(g) for g in gold[:proposed]]
        for row, partner in enumerate(gold):
            if partner and partner.nonfactual is not None:
                gradient[row, 1] = 0.5 * (self.nonfactual[row] - partner.nonfactual)
            if partner and not set(partner.media).isdisjoint(MEDIA):
                right = self.media[row] * [medium in partner.media for medium in MEDIA]
                gradient[row, 2:] = self.media[row] - right / (right.sum() + 1e-12)
        _, d_inputs = self._backprop(weight * gradient)
        d_first, d_last, d_cue, d_mean = numpy.split(d_inputs, 4, axis=1)
        stretches = self._stretches
        lengths = stretches.ends - stretches.starts
        add_rows(d_vectors, stretches.starts, d_first)
        add_rows(d_vectors, stretches.ends - 1, d_last)
        add_rows(d_vectors, self._cues, d_cue * self._has_cue)
        add_rows(
            d_vectors, stretches.members(), (d_mean / lengths[:, None]).repeat(lengths, axis=0)
        )
        return float((gradient**2).sum())
