"""The small thinc network that both heads use."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy
from thinc.api import Linear, Model, use_ops

from spacy_stwr.arrays import Floats, Ints, add_rows

# An input of a head: an array, and which of its rows each case takes (None: its own row).
Input = tuple[Floats, Ints | None]


def _apply(layer: Any, array: Floats) -> tuple[Floats, Callable]:
    """A linear layer. For a paragraph's few rows, thinc's own call costs more than the sums."""
    array = numpy.ascontiguousarray(array, dtype=numpy.float32)
    weights = layer.get_param("W")
    product = layer.ops.gemm(array, weights, trans2=True)
    product += layer.get_param("b")

    def backprop(gradient: Floats) -> Floats:
        layer.inc_grad("b", gradient.sum(axis=0))
        layer.inc_grad("W", layer.ops.gemm(gradient, array, trans1=True))
        return layer.ops.gemm(gradient, weights)

    return product, backprop


def _forward(model: Model, inputs: Sequence[Input], is_train: bool) -> tuple[Floats, Callable]:
    *projections, output = model.layers
    passes = [_apply(layer, array) for layer, (array, _) in zip(projections, inputs, strict=True)]
    hidden, *others = (
        projected if rows is None else projected[rows]
        for (projected, _), (_, rows) in zip(passes, inputs, strict=True)
    )
    for other in others:
        hidden += other
    numpy.maximum(hidden, 0, out=hidden)
    logits, backprop_output = _apply(output, hidden)

    def backprop(gradient: Floats) -> list[Floats]:
        d_hidden = backprop_output(gradient.astype(numpy.float32)) * (hidden > 0)
        d_inputs = []
        for (projected, callback), (_, rows) in zip(passes, inputs, strict=True):
            d_projected = d_hidden
            if rows is not None:
                d_projected = numpy.zeros_like(projected)
                add_rows(d_projected, rows, d_hidden)
            d_inputs.append(callback(d_projected))
        return d_inputs

    return logits, backprop


def make_head(widths: Sequence[int], *, hidden: int, outputs: int) -> Model:
    """One hidden layer over several inputs.

    Each input is projected before its rows are picked, so that a stretch or a mention is
    computed once, however many pairs it is in.
    """
    with use_ops("numpy"):
        layers = [*(Linear(hidden, width) for width in widths), Linear(outputs, hidden)]
        return Model("head", _forward, layers=layers)


def initialize_head(head: Model) -> None:
    for layer in head.layers:
        layer.initialize()


def get_parameters(head: Model, prefix: str) -> dict[str, Any]:
    return {
        f"{prefix}.{number}.{name}": layer.get_param(name)
        for number, layer in enumerate(head.layers)
        for name in layer.param_names
    }


def set_parameters(head: Model, prefix: str, arrays: dict[str, Any]) -> None:
    for number, layer in enumerate(head.layers):
        for name in layer.param_names:
            layer.set_param(name, arrays[f"{prefix}.{number}.{name}"].copy())
