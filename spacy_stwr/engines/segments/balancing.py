"""Three ways to give a classifier as many positive segments as negative ones (section 3.2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy

from spacy_stwr.arrays import Bools, Floats
from spacy_stwr.engines.segments.learners import Registered
from spacy_stwr.errors import PipelineError
from spacy_stwr.schema import DIRECT, FREE_INDIRECT, INDIRECT, REPORTED

Sample = tuple[Floats, Bools]

_MOOD = "any_subjunctive"
# The features that vary freely among a type's instances.
VARIABLE = {
    DIRECT: ("in_quotes", "has_colon", "has_question_mark"),
    INDIRECT: (_MOOD, "clause_complement", "begins_with_conjunction"),
    FREE_INDIRECT: ("has_question_mark", "würde_with_infinitive", "deictic_share"),
    REPORTED: ("speaker_is_subject", "embedded_clause", "noun_complement"),
}
_NEIGHBOURS = 5


@runtime_checkable
class Balancer(Protocol):
    @property
    def config(self) -> dict[str, Any]:
        """The registered config block that builds it."""

    def balance(self, values: Floats, labels: Bools, names: Sequence[str], name: str) -> Sample:
        """The segments, and after them new ones of the rarer class. `name` is the type."""


@dataclass(frozen=True)
class Oversample(Registered):
    """Repeats segments."""

    builder = "spacy_stwr.Oversample.v1"
    seed: int

    def balance(self, values: Floats, labels: Bools, names: Sequence[str], name: str) -> Sample:
        from imblearn.over_sampling import RandomOverSampler

        return RandomOverSampler(random_state=self.seed).fit_resample(values, labels)


@dataclass(frozen=True)
class Smote(Registered):
    """Makes up segments between a real one and one of its nearest neighbours."""

    builder = "spacy_stwr.Smote.v1"
    seed: int

    def balance(self, values: Floats, labels: Bools, names: Sequence[str], name: str) -> Sample:
        from imblearn.over_sampling import SMOTE

        others = min(labels.sum(), (~labels).sum()) - 1
        if not others:
            raise PipelineError(f"SMOTE needs two segments of each class, and {name} has one.")
        smote = SMOTE(k_neighbors=int(min(others, _NEIGHBOURS)), random_state=self.seed)
        return smote.fit_resample(values, labels)


def _alter(columns: dict[str, Floats], feature: str, rows: Bools, drawn: Floats) -> None:
    """Negate a flag, with the features that follow from it. `drawn` is 1 to 3 for each row."""
    was_set = columns[feature][rows] > 0
    columns[feature][rows] = ~was_set
    if feature == "deictic_share":
        columns[feature][rows] *= numpy.minimum(drawn / columns["token_length"], 1)[rows]
    elif feature == "in_quotes":
        columns["opening_marks"][rows] *= ~was_set
        columns["closing_marks"][rows] *= ~was_set
    elif feature == _MOOD:
        columns["all_subjunctive"][rows] = ~was_set
        columns["any_indicative"][rows] = columns["all_indicative"][rows] = was_set


@dataclass(frozen=True)
class Augment(Registered):
    """The paper's own method: repeats segments, and alters one to three features of each copy."""

    builder = "spacy_stwr.Augment.v1"
    seed: int

    def balance(self, values: Floats, labels: Bools, names: Sequence[str], name: str) -> Sample:
        balanced, balanced_labels = Oversample(self.seed).balance(values, labels, names, name)
        copies = balanced[len(values) :]
        random = numpy.random.default_rng(self.seed)
        ranks = random.random((len(copies), len(VARIABLE[name]))).argsort(axis=1)
        chosen = ranks <= random.integers(len(VARIABLE[name]), size=(len(copies), 1))
        drawn = random.integers(1, 4, size=len(copies)).astype(numpy.float32)
        try:
            for feature, rows in zip(VARIABLE[name], chosen.T, strict=True):
                _alter(dict(zip(names, copies.T, strict=True)), feature, rows, drawn)
        except KeyError as error:
            raise PipelineError(
                f"The augmentation of {name} needs the feature {error}. Do not exclude it."
            ) from None
        return balanced, balanced_labels
