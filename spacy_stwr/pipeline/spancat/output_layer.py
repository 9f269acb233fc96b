"""An output layer with which spaCy's stock `spancat` learns rare labels."""

from collections.abc import Callable

from spacy.util import registry
from thinc.api import Linear, Model, Ops, chain
from thinc.types import Floats1d, Floats2d

# About one candidate in a hundred has a given type, so the layer starts at these log odds.
_FIRST_BIAS = -4.5


def _make_bias(ops: Ops, shape: tuple[int]) -> Floats1d:
    return ops.alloc1f(*shape) + _FIRST_BIAS


def _sigmoid(model: Model, logits: Floats2d, is_train: bool) -> tuple[Floats2d, Callable]:
    return model.ops.sigmoid(logits), lambda gradient: gradient


@registry.layers("spacy_stwr.CrossEntropyLogistic.v1")
def build_output_layer(nO: int | None = None, nI: int | None = None) -> Model[Floats2d, Floats2d]:
    """Like `spacy.LinearLogistic.v1`, but it minimises cross-entropy and not the squared error.

    `spancat` sends back the scores less the targets. The stock layer multiplies that by the
    sigmoid's slope, which is nearly zero for a rare label, so such a label is never learned.
    """
    return chain(Linear(nO=nO, nI=nI, init_b=_make_bias), Model("sigmoid", _sigmoid))
