"""Keep a frozen embedder's vectors on disk, so that each chunk is embedded once."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy

from spacy_stwr.engines.embedders.embedder import Embedder, Excerpt
from spacy_stwr.errors import PipelineError

FILE_VARIABLE = "SPACY_STWR_EMBEDDINGS"


@contextmanager
def cached_in(path: Path) -> Iterator[None]:
    """Have all engines in this block share a cache, unless the user has named one."""
    named = FILE_VARIABLE in os.environ
    os.environ.setdefault(FILE_VARIABLE, str(path))
    try:
        yield
    finally:
        if not named:
            del os.environ[FILE_VARIABLE]


def embed(embedder: Embedder, chunks: Sequence[list[str]]) -> list[numpy.ndarray]:
    """In 16 bits, like the cache, so that using one changes no result."""
    vectors = embedder.predict([Excerpt(forms, in_quotation=False) for forms in chunks])
    return [rows.astype(numpy.float16) for rows in vectors]


class Cache:
    """A SQLite file that several runs may share: the one that FILE_VARIABLE names.

    Without that variable it is a temporary file, which goes with this object.
    """

    def __init__(self, embedder: Embedder) -> None:
        self._embedder, self._path = embedder, os.environ.get(FILE_VARIABLE, "")
        self._identity = hashlib.sha256(repr(embedder.config).encode())
        for content in embedder.to_files().values():
            self._identity.update(content)
        try:
            self._base = sqlite3.connect(self._path, timeout=600, check_same_thread=False)
            self._base.execute("PRAGMA journal_mode = WAL")
            self._base.execute("PRAGMA synchronous = NORMAL")
            self._base.execute("CREATE TABLE IF NOT EXISTS chunks (key PRIMARY KEY, vectors)")
        except sqlite3.Error as error:
            raise PipelineError(f"{self._path}: cannot keep embeddings here: {error}.") from error

    def _make_key(self, forms: list[str]) -> bytes:
        digest = self._identity.copy()
        digest.update(" ".join(forms).encode(errors="replace"))
        return digest.digest()

    def _read(self, key: bytes) -> numpy.ndarray | None:
        row = self._base.execute("SELECT vectors FROM chunks WHERE key = ?", [key]).fetchone()
        return row and numpy.frombuffer(row[0], numpy.float16).reshape(-1, self._embedder.width)

    def embed(self, chunks: Sequence[list[str]]) -> list[numpy.ndarray]:
        keys = list(map(self._make_key, chunks))
        found = {key: rows for key in keys if (rows := self._read(key)) is not None}
        if new := {key: forms for key, forms in zip(keys, chunks, strict=True) if key not in found}:
            found.update(zip(new, embed(self._embedder, list(new.values())), strict=True))
            with self._base:
                entries = [(key, found[key].tobytes()) for key in new]
                self._base.executemany("INSERT OR IGNORE INTO chunks VALUES (?, ?)", entries)
        return [found[key] for key in keys]
