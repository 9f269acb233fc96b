"""A teacher's probabilities, stored beside the JSON Lines file of the texts that it labelled."""

from pathlib import Path

import numpy
import safetensors.numpy


def soft_labels_path(texts: Path) -> Path:
    return texts.with_suffix(".safetensors")


def read_soft_labels(texts: Path) -> dict[str, numpy.ndarray]:
    """Words × CHANNELS in 255ths, by document id. Gold texts have none."""
    path = soft_labels_path(texts)
    return safetensors.numpy.load_file(path) if path.exists() else {}
