"""The components that a complete pipeline has around `stwr_classifier`, by kind of weights."""

import json
from pathlib import Path

from spacy_stwr.engines.segments.engine import BUILDER
from spacy_stwr.engines.storage import CARD
from spacy_stwr.errors import PipelineError
from spacy_stwr.pipeline import classifier, features, medium, parser, segmenter

_COMPONENTS = {
    BUILDER: (
        parser.FACTORY,
        segmenter.FACTORY,
        features.FACTORY,
        classifier.FACTORY,
        medium.FACTORY,
    )
}


def list_components(weights: Path) -> tuple[str, ...]:
    """The factories, in order, for the weights in this folder."""
    try:
        builder = json.loads((weights / CARD).read_bytes())["engine"]["@misc"]
    except (KeyError, TypeError, ValueError) as error:
        raise PipelineError(f"{weights}: the weights are damaged or incomplete: {error}") from error
    return _COMPONENTS.get(builder, (classifier.FACTORY,))
