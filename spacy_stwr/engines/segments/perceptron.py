"""A multi-layer perceptron."""

import warnings
from collections.abc import Callable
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
from spacy_stwr.errors import PipelineError

_ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "relu": lambda values: numpy.maximum(values, 0),
    "tanh": numpy.tanh,
    "logistic": sigmoid,
}
# Early stopping holds out a tenth, in which scikit-learn wants both classes.
_FEWEST_TO_HOLD_OUT = 20


@dataclass(frozen=True)
class Perceptron(Registered):
    """It stops early with a tolerance of 0.01, as in the paper, or else after `epochs`."""

    builder = "spacy_stwr.Perceptron.v1"
    layers: list[int]
    activation: str
    epochs: int
    seed: int

    def __post_init__(self) -> None:
        if self.activation not in _ACTIVATIONS:
            raise PipelineError(
                f"Unknown activation {self.activation!r}. Use one of {', '.join(_ACTIVATIONS)}."
            )

    def fit(self, values: Floats, labels: Bools) -> Arrays:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        arrays = measure_ranges(values)
        model = MLPClassifier(
            self.layers,
            self.activation,
            learning_rate_init=0.003,
            early_stopping=bool(min(labels.sum(), (~labels).sum()) >= _FEWEST_TO_HOLD_OUT),
            tol=0.01,
            max_iter=self.epochs,
            random_state=self.seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(self._inputs(arrays, values), labels)
        for layer, (weights, bias) in enumerate(zip(model.coefs_, model.intercepts_, strict=True)):
            arrays |= {f"weights_{layer}": weights, f"bias_{layer}": bias}
        return arrays

    def _inputs(self, arrays: Arrays, values: Floats) -> Floats:
        """Most features are mostly 0, and training is slow unless they are centred."""
        return scale(arrays, values) - scale(arrays, arrays["mean"])

    def predict(self, arrays: Arrays, values: Floats) -> Floats:
        hidden = self._inputs(arrays, values)
        functions = [_ACTIVATIONS[self.activation]] * len(self.layers) + [sigmoid]
        for layer, function in enumerate(functions):
            hidden = function(hidden @ arrays[f"weights_{layer}"] + arrays[f"bias_{layer}"])
        return hidden[:, 0]

    def explain(self, arrays: Arrays, values: Floats) -> Floats:
        return explain_by_omission(self, arrays, values)
