"""Grid search for the segment classifiers, by cross-validation over works (section 4)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy

from spacy_stwr.arrays import Bools, Floats
from spacy_stwr.engines.segments.balancing import Balancer
from spacy_stwr.engines.segments.learners import Learner
from spacy_stwr.engines.segments.model import Recipe
from spacy_stwr.engines.segments.table import Table
from spacy_stwr.evaluation.scores import Tally
from spacy_stwr.schema import TYPES

HISTORICAL = "historical"
VECTORS = ("modern", HISTORICAL)


@dataclass(frozen=True)
class Choice:
    """A kind of learner, a way of balancing and a model of word vectors, by name."""

    learner: str
    balancer: str
    vectors: str

    def __str__(self) -> str:
        return f"{self.learner}, {self.balancer}, {self.vectors}"


def with_vectors(table: Table, vectors: str) -> Table:
    return table.without([f"{other}_*_similarity" for other in VECTORS if other != vectors])


def score(probabilities: Floats, labels: Bools) -> Tally:
    """The paper tunes no threshold."""
    tally = Tally()
    tally.add_masks(probabilities >= 0.5, labels)
    return tally


def cross_validate(recipe: Recipe, table: Table, name: str, folds: int) -> Tally:
    """Counts summed over the folds, as a fold may have no instance of a rare type."""
    return score(recipe.cross_predict(table, name, folds), table.labels[:, TYPES.index(name)])


def draw(table: Table, size: int, seed: int) -> Table:
    """A random sample of the segments."""
    return table.take(numpy.random.default_rng(seed).permutation(len(table.values))[:size])


@dataclass
class Search:
    """The paper's two phases: each learner's settings first, and then every combination.

    `grids` has the settings to try for each kind of learner. They are tried with the first of
    `balancers` and the historical vectors.
    """

    grids: Mapping[str, Sequence[Learner]]
    balancers: dict[str, Balancer]
    folds: int

    def __post_init__(self) -> None:
        self.tuned: dict[tuple[str, str], Learner] = {}

    def tune(self, table: Table) -> None:
        table, balancer = with_vectors(table, HISTORICAL), next(iter(self.balancers.values()))
        for (kind, grid), name in product(self.grids.items(), TYPES):
            f1 = [cross_validate(Recipe(one, balancer), table, name, self.folds).f1 for one in grid]
            self.tuned[kind, name] = grid[f1.index(max(f1))]

    def recipe(self, choice: Choice, name: str) -> Recipe:
        return Recipe(self.tuned[choice.learner, name], self.balancers[choice.balancer])

    def validate(self, choice: Choice, table: Table, name: str) -> Tally:
        table = with_vectors(table, choice.vectors)
        return cross_validate(self.recipe(choice, name), table, name, self.folds)

    def compare(self, table: Table) -> Iterator[tuple[Choice, dict[str, float]]]:
        """Every combination with its F1 by type."""
        for names in product(self.grids, self.balancers, VECTORS):
            choice = Choice(*names)
            yield choice, {name: self.validate(choice, table, name).f1 for name in TYPES}


def best_individually(results: dict[Choice, dict[str, float]], name: str) -> Choice:
    """The paper's BEST-IND."""
    return max(results, key=lambda choice: results[choice][name])


def best_for_all(results: dict[Choice, dict[str, float]]) -> Choice:
    """The paper's BEST-ALL: the highest sum of the four F1."""
    return max(results, key=lambda choice: sum(results[choice].values()))
