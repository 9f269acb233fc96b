"""The word lists that a set of weights depends on. They are stored with those weights."""

import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy

from spacy_stwr.arrays import Floats
from spacy_stwr.german.lexicon import (
    FOLDER,
    PERSON_NOUNS,
    REPORTING_WORDS,
    Lexicon,
    parse_lexicon,
    parse_person_nouns,
)

HISTORICAL_VECTORS = "historical_vectors.npz"
NAMES = (REPORTING_WORDS, PERSON_NOUNS, HISTORICAL_VECTORS)

# The row of each key that `make_key` gives, and the rows.
Vectors = tuple[dict[str, int], numpy.ndarray]


def write_vectors(keys: Sequence[str], vectors: Floats, path: Path) -> None:
    """Only directions matter, so each vector is scaled to fill eight bits."""
    scaled = numpy.rint(vectors * 127 / abs(vectors).max(axis=1, keepdims=True))
    text = numpy.frombuffer("\n".join(keys).encode(), dtype=numpy.uint8)
    numpy.savez_compressed(path, keys=text, vectors=scaled.astype(numpy.int8))


@lru_cache(maxsize=4)
def _parse_vectors(content: bytes) -> Vectors:
    with numpy.load(io.BytesIO(content), allow_pickle=False) as arrays:
        keys = arrays["keys"].tobytes().decode().split("\n")
        return {key: row for row, key in enumerate(keys)}, arrays["vectors"]


@dataclass(frozen=True)
class WordLists:
    """The files of some of NAMES. Each is parsed when it is first needed."""

    files: Mapping[str, bytes]

    @property
    def lexicon(self) -> Lexicon:
        return parse_lexicon(self.files[REPORTING_WORDS])

    @property
    def person_nouns(self) -> frozenset[str]:
        return parse_person_nouns(self.files[PERSON_NOUNS])

    @property
    def vectors(self) -> Vectors:
        return _parse_vectors(self.files[HISTORICAL_VECTORS])


def take_lists(files: Mapping[str, bytes], names: Iterable[str] = NAMES) -> WordLists:
    return WordLists({name: files[name] for name in names})


def read_lists(folder: Path) -> WordLists:
    return WordLists({name: (folder / name).read_bytes() for name in NAMES})


@cache
def shipped_lists() -> WordLists:
    """The lists of the shipped `features` engine. New weights take a copy of those they need."""
    return read_lists(FOLDER)
