"""The small network that makes every decision. It runs on NumPy and trains on torch."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy

from spacy_stwr.arrays import Floats, Ints
from spacy_stwr.errors import PipelineError

Features = dict[str, numpy.ndarray]


@dataclass
class Inputs:
    """A batch of decisions. `shared` has a value of each feature for each decision.

    A choice among people also has `candidates`, as decisions × slots with -1 in the empty slots,
    and `own`, with a value of each feature for each slot.
    """

    shared: Features
    candidates: Ints
    own: Features

    @classmethod
    def without_candidates(cls, shared: Features) -> "Inputs":
        return cls(shared, numpy.zeros((len(next(iter(shared.values()))), 0), dtype=int), {})

    def tabulate(self, shared: Sequence[str], own: Sequence[str]) -> tuple[Floats, Floats]:
        """The features of these names, in this order, along the last axis."""
        if unknown := ({*shared} - self.shared.keys()) | ({*own} - self.own.keys()):
            raise PipelineError(
                f"These weights for characters need the feature {min(unknown)!r}, which this "
                "version does not have. Upgrade spacy-stwr, or train the weights again."
            )
        shape = self.candidates.shape
        return _stack(self.shared, shared, shape[:1]), _stack(self.own, own, shape)


def _stack(features: Features, names: Sequence[str], shape: tuple[int, ...]) -> Floats:
    table = numpy.empty((len(names), *shape), dtype=numpy.float32)
    for row, name in zip(table, names, strict=True):
        row[:] = features[name]
    return numpy.moveaxis(table, 0, -1)


def list_shapes(
    shared: int, own: int, *, hidden: int, for_each: int, for_all: int
) -> dict[str, tuple[int, int]]:
    """`for_each` counts the outputs for each candidate, and `for_all` those for the decision."""
    shapes = {
        "shared": (shared, hidden),
        "shared_bias": (1, hidden),
        "for_all": (hidden, for_all),
        "for_all_bias": (1, for_all),
    }
    for_candidates = {
        "context": (hidden, hidden),
        "own": (own, hidden),
        "own_bias": (1, hidden),
        "rivals": (hidden, hidden),
        "second": (hidden, hidden),
        "second_bias": (1, hidden),
        "for_each": (hidden, for_each),
        "direct": (own, for_each),
    }
    return shapes | for_candidates if own else shapes


def forward(
    member: Mapping[str, Any],
    shared: Any,
    own: Any,
    filled: Any,
    dropout: Callable[[Any], Any] = lambda values: values,
) -> tuple[Any, Any]:
    """Return the scores for each slot and for each decision.

    Each slot also sees the mean of all slots of its decision. `filled` is 1 for a slot with a
    candidate.
    """

    def multiply(slots: Any, name: str) -> Any:
        # One large product is much quicker than one for each decision.
        return (slots.reshape(-1, slots.shape[-1]) @ member[name]).reshape(*filled.shape, -1)

    decision = dropout((shared @ member["shared"] + member["shared_bias"]).clip(min=0))
    for_all = decision @ member["for_all"] + member["for_all_bias"]
    if "own" not in member:
        return own, for_all
    context = decision @ member["context"] + member["own_bias"]
    first = dropout((multiply(own, "own") + context[:, None]).clip(min=0))
    rivals = (filled[:, None] @ first)[:, 0] / filled.sum(1)[:, None]
    rivals = rivals @ member["rivals"] + member["second_bias"]
    second = dropout((multiply(first, "second") + rivals[:, None]).clip(min=0))
    return multiply(second, "for_each") + multiply(own, "direct"), for_all


@dataclass
class Network:
    """The names of the features that it reads, and its arrays.

    Each array has a first axis for the members of an ensemble.
    """

    shared: list[str]
    own: list[str]
    arrays: dict[str, Floats]

    def score(self, inputs: Inputs) -> tuple[Floats, Floats]:
        """The members' mean scores for each slot, and for each decision."""
        shared, own = inputs.tabulate(self.shared, self.own)
        filled = (inputs.candidates >= 0).astype(numpy.float32)
        members = zip(*self.arrays.values(), strict=True)
        results = [
            forward(dict(zip(self.arrays, arrays, strict=True)), shared, own, filled)
            for arrays in members
        ]
        for_each, for_all = (numpy.mean(scores, axis=0) for scores in zip(*results, strict=True))
        return for_each, for_all

    def classify(self, features: Features) -> Floats:
        """The scores of a decision that has no candidates, as decisions × classes."""
        return self.score(Inputs.without_candidates(features))[1]
