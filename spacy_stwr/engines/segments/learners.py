"""What the engine asks of a kind of classifier, and what two of the three kinds share."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, ClassVar, Protocol, runtime_checkable

import numpy
from numpy.typing import NDArray

from spacy_stwr.arrays import Bools, Floats

# A fitted classifier. scikit-learn fits it, and NumPy alone applies it.
Arrays = Mapping[str, NDArray[Any]]


@runtime_checkable
class Learner(Protocol):
    """A kind of binary classifier with its settings. `values` is segments × features."""

    @property
    def config(self) -> dict[str, Any]:
        """The registered config block that builds it."""

    def fit(self, values: Floats, labels: Bools) -> Arrays:
        """Learn from labels of which some are true and some false."""

    def predict(self, arrays: Arrays, values: Floats) -> Floats:
        """Each segment's probability."""

    def explain(self, arrays: Arrays, values: Floats) -> Floats:
        """How much each feature adds to each segment's probability."""


class Registered:
    """For a dataclass whose fields are the arguments of the registered function `builder`."""

    builder: ClassVar[str]

    @property
    def config(self) -> dict[str, Any]:
        return {"@misc": self.builder, **asdict(self)}  # type: ignore[call-overload]


def measure_ranges(values: Floats) -> dict[str, Floats]:
    """What `scale` and `explain_by_omission` need to know of the training data."""
    low, high = values.min(axis=0), values.max(axis=0)
    radius = numpy.where(high > low, (high - low) / 2, numpy.inf).astype(numpy.float32)
    return {"centre": (low + high) / 2, "radius": radius, "mean": values.mean(axis=0)}


def scale(arrays: Arrays, values: Floats) -> Floats:
    """Bring the training data's range to -1 to 1."""
    return ((values - arrays["centre"]) / arrays["radius"]).astype(numpy.float32)


def explain_by_omission(learner: Learner, arrays: Arrays, values: Floats) -> Floats:
    """A feature's weight is what the probability loses if the feature takes its mean value."""
    omitted = numpy.eye(values.shape[1], dtype=bool)
    without = [learner.predict(arrays, numpy.where(omitted, arrays["mean"], row)) for row in values]
    return learner.predict(arrays, values)[:, None] - numpy.array(without)
