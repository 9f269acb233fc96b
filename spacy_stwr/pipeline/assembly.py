"""The components that a complete pipeline has around `stwr_classifier`."""

from pathlib import Path

from spacy_stwr.engines.requirements import read_requirements
from spacy_stwr.pipeline.classifier import FACTORY


def list_components(weights: Path) -> list[str]:
    """The factories, in order, for the weights in this folder."""
    before, after = read_requirements(weights)
    return [*before, FACTORY, *after]
