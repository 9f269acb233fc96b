"""The head that looks at a whole stretch: is it real, in which medium, and is it factual?"""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

import numpy

from spacy_stwr.arrays import Floats, logit, sigmoid, softmax
from spacy_stwr.engines.neural.heads.dense import Input, Parameters, apply_head, make_head
from spacy_stwr.engines.neural.heads.linker import Linking
from spacy_stwr.engines.neural.shape import COLUMN, MEDIA, ROLES, TIERS, TYPES
from spacy_stwr.engines.neural.tagged import Stretches, Tagged
from spacy_stwr.schema import CUES, NONFACTUAL

CATEGORIZER = "categorizer"
_AVERAGED = [COLUMN[name] for name in (*TIERS, *MEDIA, NONFACTUAL)]
_FEATURES = len(TYPES) + len(_AVERAGED) + len(ROLES) + 10


def make_categorizer(vectors: int) -> dict[str, Floats]:
    """The logits of a stretch: that it is real, that it is non-factual, and one for each medium."""
    return make_head(CATEGORIZER, [_FEATURES, 4 * vectors], hidden=128, outputs=2 + len(MEDIA))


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
    """The probabilities `is_real`, `nonfactual` and `media` (stretches × MEDIA)."""

    def __init__(
        self,
        parameters: Parameters,
        tagged: Tagged,
        stretches: Stretches,
        linkings: Mapping[str, Linking],
    ) -> None:
        self.stretches = stretches
        best = {role: linkings[role].best() for role in ROLES}
        self._cues, self._has_cue = best[CUES]
        self._features = _describe(tagged, stretches, [best[role][1] for role in ROLES])
        inputs = self.gather(tagged.vectors, stretches.means(tagged.vectors))
        logits = apply_head(parameters, CATEGORIZER, inputs)
        self.is_real, self.nonfactual = sigmoid(logits[:, :2]).T
        self.media = softmax(logits[:, 2:])

    def gather(self, vectors: Any, means: Any, xp: ModuleType = numpy) -> list[Input]:
        """The head's inputs, given the words' vectors and each stretch's mean, in `xp`'s arrays."""
        edges = vectors[self.stretches.starts], vectors[self.stretches.ends - 1]
        cues = vectors[self._cues] * xp.asarray(self._has_cue[:, None])
        return [(xp.asarray(self._features), None), (xp.hstack([*edges, cues, means]), None)]
