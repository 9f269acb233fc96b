"""The small network that scores a question's candidates, on NumPy's arrays or on torch's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy

from spacy_stwr.arrays import Floats, Ints

# A network's arrays by name. Each has a first axis for the members of an ensemble.
Parameters = Mapping[str, Any]
Columns = dict[str, numpy.ndarray]


@dataclass
class Questions:
    """`candidates` is questions × slots, with -1 in empty slots.

    `shared` has features for each question, and `own` for each slot. `names` names them all.
    """

    candidates: Ints
    shared: Floats
    own: Floats
    names: list[str]

    @classmethod
    def of(cls, candidates: Ints, shared: Columns, own: Columns) -> "Questions":
        tables = []
        for columns, shape in [(shared, candidates.shape[:1]), (own, candidates.shape)]:
            table = numpy.empty((len(columns), *shape), dtype=numpy.float32)
            for row, values in zip(table, columns.values(), strict=True):
                row[:] = values
            tables.append(numpy.ascontiguousarray(numpy.moveaxis(table, 0, -1)))
        return cls(candidates, tables[0], tables[1], [*shared, *own])


def list_shapes(
    shared: int, own: int, *, hidden: int, for_each: int, for_all: int
) -> dict[str, tuple[int, int]]:
    return {
        "shared": (shared, hidden),
        "shared_bias": (1, hidden),
        "context": (hidden, hidden),
        "own": (own, hidden),
        "own_bias": (1, hidden),
        "rivals": (hidden, hidden),
        "second": (hidden, hidden),
        "second_bias": (1, hidden),
        "for_each": (hidden, for_each),
        "direct": (own, for_each),
        "for_all": (hidden, for_all),
        "for_all_bias": (1, for_all),
    }


def apply(
    member: Parameters, shared: Any, own: Any, filled: Any, thin: Callable[[Any], Any] = lambda x: x
) -> tuple[Any, Any]:
    """Scores for each slot, and for each question. A slot sees the mean of its rivals.

    `filled` is 1 for a slot with a candidate, and `thin` is training's dropout.
    """
    question = thin((shared @ member["shared"] + member["shared_bias"]).clip(min=0))
    context = question @ member["context"] + member["own_bias"]
    first = thin((own @ member["own"] + context[:, None]).clip(min=0))
    rivals = (filled[:, None] @ first) / filled.sum(1)[:, None, None]
    second = first @ member["second"] + (rivals @ member["rivals"] + member["second_bias"])
    for_each = thin(second.clip(min=0)) @ member["for_each"] + own @ member["direct"]
    return for_each, question @ member["for_all"] + member["for_all_bias"]


def score(parameters: Parameters, questions: Questions) -> tuple[Floats, Floats]:
    """The mean scores of an ensemble."""
    filled = (questions.candidates >= 0).astype(numpy.float32)
    members = [
        dict(zip(parameters, arrays, strict=True))
        for arrays in zip(*parameters.values(), strict=True)
    ]
    results = [apply(member, questions.shared, questions.own, filled) for member in members]
    for_each, for_all = (numpy.mean(scores, axis=0) for scores in zip(*results, strict=True))
    return for_each, for_all
