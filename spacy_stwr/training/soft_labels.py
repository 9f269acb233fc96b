"""A teacher's probabilities, stored beside the JSON Lines file of the texts that it labelled."""

from pathlib import Path

import numpy
import safetensors.numpy

from spacy_stwr.german.words import Floats


def _beside(texts: Path) -> Path:
    return texts.with_suffix(".safetensors")


def write_soft_labels(texts: Path, scores: dict[str, Floats]) -> None:
    arrays = {id_: numpy.rint(array * 255).astype(numpy.uint8) for id_, array in scores.items()}
    _beside(texts).write_bytes(safetensors.numpy.save(arrays))


def read_soft_labels(texts: Path) -> dict[str, numpy.ndarray]:
    """Words × CHANNELS in 255ths, by document id. Gold texts have none."""
    path = _beside(texts)
    return safetensors.numpy.load(path.read_bytes()) if path.exists() else {}
