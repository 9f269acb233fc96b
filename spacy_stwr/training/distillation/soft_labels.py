"""A teacher's view of each word, stored beside the JSON Lines of the texts that it labelled."""

from itertools import chain
from pathlib import Path

import numpy
import safetensors.numpy

from spacy_stwr.arrays import Floats, find_principal_axes
from spacy_stwr.engines.lessons import SOFT_CHANNELS


def _beside(texts: Path) -> Path:
    return texts.with_suffix(".safetensors")


def has_soft_labels(texts: Path) -> bool:
    return _beside(texts).exists()


def write_soft_labels(texts: Path, labels: dict[str, Floats]) -> None:
    arrays = {id_: array.astype(numpy.float16) for id_, array in labels.items()}
    _beside(texts).write_bytes(safetensors.numpy.save(arrays))


def read_soft_labels(texts: Path) -> dict[str, numpy.ndarray]:
    """By document id, a row for each word: the SOFT_CHANNELS, then the vector. Gold has none."""
    return safetensors.numpy.load_file(_beside(texts)) if has_soft_labels(texts) else {}


def sort_vectors(parts: list[list[numpy.ndarray]]) -> None:
    """Turn all vectors into principal components, so that a narrow student learns the first.

    The first part with labels decides the axes, so they stay when a later stage has more of others.
    """
    vectors = [[array[:, len(SOFT_CHANNELS) :] for array in part] for part in parts if part]
    if not vectors:
        return
    sample = numpy.concatenate([rows[::10] for rows in vectors[0]], dtype=numpy.float32)
    mean = sample.mean(axis=0)
    axes = find_principal_axes(sample - mean)
    for rows in chain.from_iterable(vectors):
        rows[:] = (rows - mean) @ axes
