"""The components that a complete pipeline has around `stwr_classifier`."""

from pathlib import Path

from spacy_stwr.engines.requirements import needs_segments
from spacy_stwr.pipeline import classifier, features, medium, parser, segmenter


def list_components(weights: Path) -> list[str]:
    """The factories, in order, for the weights in this folder."""
    with_segments = [parser, segmenter, features, classifier, medium]
    return [
        module.FACTORY for module in (with_segments if needs_segments(weights) else [classifier])
    ]
