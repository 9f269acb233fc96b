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
        "This pipeline's engine has no named features to explain a stretch by. "
        "Use the engine 'features'."
    )


def explain(span: Span, nlp: Language, *, top: int | None = 5) -> list[Reason]:
    """The `top` features that weighed most for or against a span, in a Doc that `nlp` annotated.

    Values and weights are means over the span's segments. The span need not have been found:
    give any span a type as its label, to learn why it was not.
    """
    if span.label_ not in TYPES:
        raise PipelineError(f"A span to explain has a label of {TYPES}, not {span.label_!r}.")
    reasons = (Reason(*found) for found in find_explainer(nlp).explain(span))
    return sorted(reasons, key=lambda reason: -abs(reason.weight))[:top]
