"""Segments as rows: their features, their labels, and where they come from."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints
from spacy_stwr.errors import PipelineError
from spacy_stwr.features.history import history_features
from spacy_stwr.schema import TYPES

_CORPUS_ID = re.compile(r"rw[kz]_(?:[a-z]+_)*?([a-z]+_\d+)(?:-\w+)?")


def find_work(name: str, meta: Mapping[str, Any]) -> str:
    """The work that a document is from: `work` in its metadata, or what its name says."""
    sample = _CORPUS_ID.fullmatch(name)
    return str(meta.get("work") or (sample[1] if sample else name))


class Rows(NamedTuple):
    """One document's part of a table."""

    values: Floats
    labels: Bools
    known: Bools
    work: str


@dataclass(frozen=True)
class Table:
    """`values` is segments × `names`; `labels` and `known` are segments × TYPES.

    `documents` and `works` number each segment's document and work.
    """

    names: Sequence[str]
    values: Floats
    labels: Bools
    known: Bools
    documents: Ints
    works: Ints

    @classmethod
    def join(cls, names: Sequence[str], documents: Sequence[Rows]) -> "Table":
        if not documents:
            raise PipelineError("The features engine has no text to learn from.")
        values, labels, known, works = zip(*documents, strict=True)
        numbers = numpy.repeat(numpy.arange(len(documents)), list(map(len, values)))
        work_numbers = numpy.unique(works, return_inverse=True)[1][numbers]
        arrays = (numpy.concatenate(parts) for parts in (values, labels, known))
        return cls(names, *arrays, numbers, work_numbers)  # type: ignore[call-arg]

    @classmethod
    def unlabelled(cls, names: Sequence[str], values: Floats) -> "Table":
        """The segments of one document."""
        nothing = numpy.zeros((len(values), len(TYPES)), dtype=bool)
        return cls.join(names, [Rows(values, nothing, nothing, "")])

    def take(self, rows: Ints | Bools) -> "Table":
        arrays = (self.values, self.labels, self.known, self.documents, self.works)
        return Table(self.names, *(array[rows] for array in arrays))  # type: ignore[arg-type]

    def select(self, names: Sequence[str]) -> "Table":
        columns = [self.names.index(name) for name in names]
        return replace(self, names=names, values=self.values.take(columns, axis=1))

    def without(self, patterns: Sequence[str]) -> "Table":
        """Drop the features whose names match a pattern such as "context_*"."""
        for pattern in patterns:
            if not any(fnmatchcase(name, pattern) for name in self.names):
                raise PipelineError(f"No feature has a name like {pattern!r} to exclude.")
        return self.select([n for n in self.names if not any(fnmatchcase(n, p) for p in patterns)])

    def with_history(self, labels: Floats, *, lookahead: bool) -> "Table":
        """Add what these labels or probabilities say of each segment's neighbours."""
        features = history_features(labels, self.documents)
        if lookahead:
            features |= history_features(labels, self.documents, ahead=True)
        values = numpy.column_stack([self.values, *features.values()])
        return replace(self, names=[*self.names, *features], values=values.astype(numpy.float32))

    def folds(self, count: int) -> Iterator[Bools]:
        """The rows held out in each fold. No work is in two, and their sizes are near equal."""
        works, sizes = numpy.unique(self.works, return_counts=True)
        if not 2 <= count <= len(works):
            raise PipelineError(
                f"Cannot make {count} folds of {len(works)} works. It takes at least two folds, "
                "and a work for each. Give more documents, or set fewer folds."
            )
        filled, members = numpy.zeros(count), numpy.zeros(len(works), dtype=int)
        for work in numpy.argsort(-sizes, kind="stable"):
            members[work] = filled.argmin()
            filled[members[work]] += sizes[work]
        return (numpy.isin(self.works, works[members == fold]) for fold in range(count))
