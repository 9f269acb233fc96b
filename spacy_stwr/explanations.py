"""Why a stretch was marked."""

from typing import NamedTuple, Protocol, runtime_checkable

from spacy.language import Language
from spacy.tokens import Span

from spacy_stwr.errors import PipelineError
from spacy_stwr.pipeline.classifier import Classifier
from spacy_stwr.schema import TYPES


class Reason(NamedTuple):
    """`weight` is what the feature, at this value, adds to the probability of the span's type."""

    feature: str
    value: float
    weight: float


@runtime_checkable
class Explainer(Protocol):
    """An engine that can name its reasons."""

    def explain(self, span: Span) -> list[tuple[str, float, float]]:
        """Each feature's name, value and weight."""


def find_explainer(nlp: Language) -> Explainer:
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, Classifier) and isinstance(pipe.weights.engine, Explainer):
            return pipe.weights.engine
    raise PipelineError(
        "This pipeline's engine cannot explain its results, because it has no named features. "
        "Use the engine 'features'."
    )


def explain(span: Span, nlp: Language, *, top: int | None = 5) -> list[Reason]:
    """Return the `top` features that counted most for or against a span's type.

    The span's Doc must have been annotated by `nlp`. Values and weights are means over the span's
    segments. To learn why a passage was not found, make a span of it with a type as its label.
    """
    if span.label_ not in TYPES:
        raise PipelineError(
            f"To explain a span, its label must be one of {TYPES}, not {span.label_!r}."
        )
    reasons = (Reason(*found) for found in find_explainer(nlp).explain(span))
    return sorted(reasons, key=lambda reason: -abs(reason.weight))[:top]
