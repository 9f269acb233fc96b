"""Names for NumPy's arrays, and the small functions over them that several parts need."""

from collections.abc import Sequence

import numpy
from numpy.typing import NDArray

Ints = NDArray[numpy.int64]
Floats = NDArray[numpy.float32]
Bools = NDArray[numpy.bool_]


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * numpy.tanh(0.5 * logits)


def softmax(logits: Floats) -> Floats:
    powers = numpy.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def logit(probabilities: Floats) -> Floats:
    clipped = numpy.minimum(numpy.maximum(probabilities, 1e-4), 1 - 1e-4)
    return numpy.log(clipped / (1 - clipped))


def lie_within(starts: Ints, ends: Ints, ranges: Sequence[Sequence[int]] | None) -> Bools:
    """Whether each extent lies in one of the ranges. None stands for everything."""
    if ranges is None:
        return numpy.ones(len(starts), dtype=bool)
    firsts, lasts = numpy.array([(-1, -1), *sorted(map(tuple, ranges))]).T
    return ends <= numpy.maximum.accumulate(lasts)[firsts.searchsorted(starts, side="right") - 1]


def list_places(starts: Ints, lengths: Ints) -> Ints:
    """The places in some ranges, one range after another."""
    return numpy.arange(lengths.sum()) + (starts - (lengths.cumsum() - lengths)).repeat(lengths)


def find_principal_axes(centred: Floats) -> Floats:
    """Columns that turn rows into their principal components, the strongest first.

    Each component is divided by the root of its spread, so that the weak ones count too.
    """
    variances, axes = numpy.linalg.eigh(centred.T @ centred / len(centred))
    return (axes / numpy.maximum(variances, 1e-8) ** 0.25)[:, ::-1]
