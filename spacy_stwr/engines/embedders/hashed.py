"""The compact engine's embedder: a word is the sum of table rows, picked by hashing its parts."""

import struct
from collections.abc import Callable, Sequence
from functools import lru_cache
from zlib import crc32

import numpy
import safetensors.numpy
from thinc.api import NumpyOps, Optimizer

from spacy_stwr.arrays import Floats, Ints
from spacy_stwr.engines.embedders.embedder import Excerpt, embed_by_form
from spacy_stwr.engines.protocol import Files
from spacy_stwr.german.spelling import fold

_FILE = "embeddings.safetensors"
# The first parts name the whole word. Training hides them at times, to prepare for unseen words.
_WHOLE_WORD, _PARTS = 2, 8
CASED_WORD = 1
# Rows are updated rarely, so they need far larger steps than the network does.
_LEARNING_BOOST = 60.0


@lru_cache(maxsize=2**17)
def _hash_parts(form: str) -> bytes:
    key = fold(form)
    case = "X" if form[0].isupper() else "x" if form[0].islower() else form[0].isdigit()
    stem = key[2:] if key.startswith("ge") and len(key) > 6 else key
    parts = (
        key,
        f"{case}{key}",
        f"{case}{stem[:4]}",
        stem[:6],
        f"{case}{key[-2:]}",
        key[-3:],
        f"{case}{key[-5:]}",
        f"{case}{min(len(key), 12) // 2}{'ae' in key or 'oe' in key or 'ue' in key}",
    )
    return struct.pack(
        "<8I", *[crc32(part.encode(errors="replace"), kind) for kind, part in enumerate(parts)]
    )


def hash_forms(forms: Sequence[str]) -> numpy.ndarray:
    """Forms × parts. The column CASED_WORD names the whole word, in a spelling-neutral form."""
    return numpy.frombuffer(b"".join(map(_hash_parts, forms)), dtype="<u4").reshape(-1, _PARTS)


class HashedWords:
    """Only the rows that a batch used are updated, by Adagrad; thinc's Adam would visit all."""

    # More windows at a time take more memory, and make the tagger no faster.
    batch_size = 16
    goes_by_form = True

    def __init__(self, *, rows: int, width: int) -> None:
        self.config = {"@misc": "spacy_stwr.HashedWords.v1", "rows": rows, "width": width}
        self.rows, self.width = rows, width
        self._table: Floats = numpy.zeros((0, width), dtype=numpy.float32)
        self._squares = numpy.ones(rows, dtype=numpy.float32)
        self._gradients: list[tuple[Ints, numpy.ndarray]] = []

    def initialize(self) -> None:
        self._table = numpy.random.normal(0, 0.05, (self.rows, self.width)).astype(numpy.float32)
        self._squares[:] = 1e-6

    def _find_rows(self, forms: Sequence[str]) -> Ints:
        return (hash_forms(forms) % self.rows).astype(numpy.int64)

    def predict(self, excerpts: Sequence[Excerpt]) -> list[Floats]:
        return embed_by_form(excerpts, lambda f: self._table[self._find_rows(f).T].sum(axis=0))

    def begin_update(
        self, excerpts: Sequence[Excerpt], *, drop: float
    ) -> tuple[list[Floats], Callable[[list[Floats]], None]]:
        rows = self._find_rows([form for excerpt in excerpts for form in excerpt.forms])
        shown = numpy.random.random(rows.shape) > drop / 2
        shown[:, :_WHOLE_WORD] = shown[:, :1]
        kept = (numpy.random.random((len(rows), self.width)) > drop) / numpy.float32(1 - drop)
        vectors = numpy.einsum("wp,wpd->wd", shown.astype(numpy.float32), self._table[rows]) * kept

        def backprop(gradients: list[Floats]) -> None:
            self._gradients.append(
                (rows[shown], (numpy.concatenate(gradients) * kept)[shown.nonzero()[0]])
            )

        cuts = numpy.cumsum([len(excerpt.forms) for excerpt in excerpts])[:-1]
        return numpy.split(vectors, cuts), backprop

    def finish_update(self, optimizer: Optimizer) -> None:
        for rows, gradients in self._gradients:
            used, places = numpy.unique(rows, return_inverse=True)
            summed = numpy.zeros((len(used), self.width), dtype=numpy.float32)
            NumpyOps().scatter_add(summed, places.astype(numpy.int32), gradients)
            self._squares[used] += (summed**2).mean(axis=1)
            steps = _LEARNING_BOOST * optimizer.learn_rate / numpy.sqrt(self._squares[used])
            self._table[used] -= steps[:, None] * summed
        self._gradients.clear()

    def to_files(self) -> dict[str, bytes]:
        """The table has a byte for each value and a scale for each row."""
        scales = numpy.abs(self._table).max(axis=1, keepdims=True) / 127
        table = numpy.rint(self._table / scales).astype(numpy.int8)
        arrays = {"table": table, "scales": scales, "squares": self._squares}
        return {_FILE: safetensors.numpy.save(arrays)}

    def from_files(self, files: Files) -> None:
        arrays = safetensors.numpy.load(files[_FILE])
        self._table = arrays["table"] * arrays["scales"]
        self._squares = arrays["squares"].copy()
