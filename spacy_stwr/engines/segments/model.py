"""The four binary classifiers, with or without the labels of neighbouring segments."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy

from spacy_stwr.arrays import Floats
from spacy_stwr.engines.segments.balancing import Balancer
from spacy_stwr.engines.segments.learners import Arrays, Learner
from spacy_stwr.engines.segments.table import Table
from spacy_stwr.schema import TYPES

NONE, GOLD, PREDICTED = HISTORIES = ("none", "gold", "predicted")
_CONSTANT = "constant"

# Fitted classifiers by type.
Stage = dict[str, Arrays]


@dataclass(frozen=True)
class Recipe:
    """How one type's classifier is made."""

    learner: Learner
    balancer: Balancer | None

    def fit(self, table: Table, name: str) -> Arrays:
        """Balancing happens here, so it never sees more than the rows that are learnt from.

        If those are all of one class, the result is that class's constant probability.
        """
        known = table.known[:, TYPES.index(name)]
        values, labels = table.values[known], table.labels[known, TYPES.index(name)]
        if labels.all() or not labels.any():
            return {_CONSTANT: numpy.array([labels.any()], dtype=numpy.float32)}
        if self.balancer:
            values, labels = self.balancer.balance(values, labels, table.names, name)
        return self.learner.fit(values, labels)

    def predict(self, arrays: Arrays, values: Floats) -> Floats:
        if _CONSTANT in arrays:
            return arrays[_CONSTANT].repeat(len(values))
        return self.learner.predict(arrays, values)

    def explain(self, arrays: Arrays, values: Floats) -> Floats:
        if _CONSTANT in arrays:
            return numpy.zeros_like(values)
        return self.learner.explain(arrays, values)

    def cross_predict(self, table: Table, name: str, folds: int) -> Floats:
        """Each segment's probability from a classifier that has seen nothing of its work."""
        probabilities = numpy.zeros(len(table.values), dtype=numpy.float32)
        for held_out in table.folds(folds):
            arrays = self.fit(table.take(~held_out), name)
            probabilities[held_out] = self.predict(arrays, table.values[held_out])
        return probabilities


@dataclass
class SegmentModel:
    """With predicted history there are two stages: the second reads the first's probabilities.

    It learns from out-of-fold ones, which are as unsure as those that it will meet on new text.
    """

    recipes: Mapping[str, Recipe]
    history: str
    lookahead: bool
    folds: int
    names: Sequence[str] = ()
    stages: list[Stage] = field(default_factory=list)

    def fit(self, table: Table) -> "SegmentModel":
        self.names, self.stages = list(table.names), []
        if self.history == PREDICTED:
            unseen = [self.recipes[name].cross_predict(table, name, self.folds) for name in TYPES]
            self._add_stage(table)
            self._add_stage(table.with_history(numpy.array(unseen).T, lookahead=self.lookahead))
        else:
            self._add_stage(self.complete(table))
        return self

    def _add_stage(self, table: Table) -> None:
        self.stages.append({name: self.recipes[name].fit(table, name) for name in TYPES})

    def _apply(self, stage: Stage, table: Table) -> Floats:
        return numpy.array([self.recipes[n].predict(stage[n], table.values) for n in TYPES]).T

    def complete(self, table: Table) -> Table:
        """The table as the last stage reads it. Only gold history looks at its labels."""
        table = table.select(self.names)
        if self.history == NONE:
            return table
        gold = table.labels.astype(numpy.float32)
        labels = gold if self.history == GOLD else self._apply(self.stages[0], table)
        return table.with_history(labels, lookahead=self.lookahead)

    def predict(self, table: Table) -> Floats:
        """Probabilities as segments × TYPES."""
        return self._apply(self.stages[-1], self.complete(table))

    def explain(self, completed: Table, name: str) -> Floats:
        """The weight of each value of a completed table in its segment's probability."""
        return self.recipes[name].explain(self.stages[-1][name], completed.values)
