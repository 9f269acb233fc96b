"""The small network that both heads use, on NumPy's arrays or on torch's."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy
from thinc.api import NumpyOps, glorot_uniform_init

from spacy_stwr.arrays import Floats, Ints

# An input of a head: an array, and which of its rows each case takes (None: its own row).
Input = tuple[Any, Ints | None]
# The arrays of all heads, by names such as "cues.0.W": the head, the layer, and W or b.
Parameters = Mapping[str, Any]

_OPS = NumpyOps()


def make_head(name: str, widths: Sequence[int], *, hidden: int, outputs: int) -> dict[str, Floats]:
    """Random parameters for one hidden layer over inputs of these widths."""
    parameters: dict[str, Any] = {}
    for number, shape in enumerate([*((hidden, width) for width in widths), (outputs, hidden)]):
        parameters[f"{name}.{number}.W"] = glorot_uniform_init(_OPS, shape)
        parameters[f"{name}.{number}.b"] = numpy.zeros(shape[0], dtype=numpy.float32)
    return parameters


def _linear(array: Any, weights: Any, bias: Any) -> Any:
    product = _OPS.gemm(numpy.ascontiguousarray(array, dtype=numpy.float32), weights, trans2=True)
    product += bias
    return product


def apply_head(
    parameters: Parameters, name: str, inputs: Sequence[Input], linear: Callable = _linear
) -> Any:
    """The logits of each case. Training passes torch's `linear`.

    Each input is projected before its rows are picked, so that a stretch or a mention is
    computed once, however many pairs it is in.
    """

    def project(number: int, array: Any) -> Any:
        return linear(array, parameters[f"{name}.{number}.W"], parameters[f"{name}.{number}.b"])

    hidden, *others = (
        project(number, array)[slice(None) if rows is None else rows]
        for number, (array, rows) in enumerate(inputs)
    )
    return project(len(inputs), sum(others, hidden).clip(min=0))
