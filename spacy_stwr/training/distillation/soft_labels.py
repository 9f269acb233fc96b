"""A teacher's view of each word, stored beside the JSON Lines of the texts that it labelled."""

from collections.abc import Iterable
from pathlib import Path

import numpy
import safetensors.numpy

from spacy_stwr.arrays import Floats
from spacy_stwr.engines.examples import SOFT_CHANNELS
from spacy_stwr.formats.writing import atomic_file

# A direction that a small sample lacks must not be blown up.
_LEAST_VARIANCE = 1e-3


def _beside(texts: Path) -> Path:
    return texts.with_suffix(".safetensors")


def has_soft_labels(texts: Path) -> bool:
    return _beside(texts).exists()


def write_soft_labels(texts: Path, labels: dict[str, Floats]) -> None:
    arrays = {id_: array.astype(numpy.float16) for id_, array in labels.items()}
    with atomic_file(_beside(texts)) as stream:
        stream.write(safetensors.numpy.save(arrays))


def read_soft_labels(texts: Path) -> dict[str, numpy.ndarray]:
    """By document id, a row for each word: the SOFT_CHANNELS, then the vector. Gold has none."""
    return safetensors.numpy.load_file(_beside(texts)) if has_soft_labels(texts) else {}


class Whitening:
    """Centres a teacher's vectors, and evens out their spread so that weak directions count too.

    It keeps their axes. Principal axes would turn or flip with the last bits of the sample, and
    these differ when a run resumes on another processor.
    """

    def __init__(self, labels: Iterable[numpy.ndarray]) -> None:
        sample = numpy.concatenate([rows[::5, len(SOFT_CHANNELS) :] for rows in labels], dtype="f")
        self._mean = sample.mean(axis=0)
        centred = sample - self._mean
        variances, axes = numpy.linalg.eigh(centred.T @ centred / len(centred))
        self._matrix = (axes / numpy.maximum(variances, _LEAST_VARIANCE) ** 0.25) @ axes.T

    def apply(self, labels: Iterable[numpy.ndarray]) -> None:
        """Change the vectors in these soft labels, in place."""
        for vectors in (rows[:, len(SOFT_CHANNELS) :] for rows in labels):
            vectors[:] = (vectors - self._mean) @ self._matrix
