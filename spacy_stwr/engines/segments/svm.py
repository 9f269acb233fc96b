"""A support vector machine with a polynomial kernel."""

from dataclasses import dataclass

import numpy

from spacy_stwr.arrays import Bools, Floats, sigmoid
from spacy_stwr.engines.segments.learners import (
    Arrays,
    Registered,
    explain_by_omission,
    measure_ranges,
    scale,
)

_BLOCK = 1000


@dataclass(frozen=True)
class Svm(Registered):
    """Its cost grows with the square of the segments, so it learns from `max_segments` of them."""

    builder = "spacy_stwr.Svm.v1"
    degree: int
    cost: float
    max_segments: int
    seed: int

    def fit(self, values: Floats, labels: Bools) -> Arrays:
        from sklearn.svm import SVC

        order = numpy.random.default_rng(self.seed).permutation(len(labels))
        # The first of each class is always kept.
        rows = numpy.union1d(order[: self.max_segments], [labels.argmax(), labels.argmin()])
        arrays = measure_ranges(values)
        scaled = scale(arrays, values[rows])
        model = SVC(C=self.cost, kernel="precomputed", tol=0.01)
        model.fit(self._kernel(scaled, scaled), labels[rows])
        fitted = {"weights": model.dual_coef_[0], "bias": model.intercept_}
        return arrays | fitted | {"vectors": scaled[model.support_]}

    def _kernel(self, left: Floats, right: Floats) -> Floats:
        """scikit-learn's "poly" with gamma "auto", as in the paper, by one matrix product."""
        return (left @ right.T / left.shape[1]) ** self.degree

    def predict(self, arrays: Arrays, values: Floats) -> Floats:
        """The margin through a sigmoid: 0.5 is the boundary, but it is not calibrated."""
        blocks = numpy.split(scale(arrays, values), range(_BLOCK, len(values), _BLOCK))
        margins = [self._kernel(block, arrays["vectors"]) @ arrays["weights"] for block in blocks]
        return sigmoid(2 * (numpy.concatenate(margins) + arrays["bias"])).astype(numpy.float32)

    def explain(self, arrays: Arrays, values: Floats) -> Floats:
        return explain_by_omission(self, arrays, values)
