"""fastText's word vectors (Bojanowski et al. 2016), read without the library that trained them."""

from collections.abc import Sequence

import numpy
import safetensors.numpy

from spacy_stwr.arrays import Floats
from spacy_stwr.engines.embedders.embedder import Excerpt, embed_by_form
from spacy_stwr.engines.embedders.pretrained import Pretrained

SHORTEST, LONGEST = 3, 6


def _hash(ngram: str) -> int:
    """FNV-1a, with fastText's quirk of reading each byte as signed."""
    value = 2166136261
    for byte in ngram.encode(errors="replace"):
        value = (value ^ (byte if byte < 128 else byte + 0xFFFFFF00)) * 16777619 % 2**32
    return value


def save_vectors(words: Sequence[str], vectors: Floats, ngrams: Floats) -> bytes:
    """`vectors` are the known words' finished ones; `ngrams` is the hash table for all others."""
    listed = numpy.frombuffer("\n".join(words).encode(errors="replace"), dtype=numpy.uint8)
    tables = {"vectors": vectors.astype(numpy.float16), "ngrams": ngrams.astype(numpy.float16)}
    return safetensors.numpy.save({"words": listed, **tables})


class FastText(Pretrained):
    file_name = "fasttext.safetensors"

    def __init__(self, *, path: str, width: int) -> None:
        super().__init__(path)
        self.config = {"@misc": "spacy_stwr.FastText.v1", "path": path, "width": width}
        self.width = width

    def _load(self, content: bytes) -> int:
        arrays = safetensors.numpy.load(content)
        self._vectors, self._ngrams = arrays["vectors"], arrays["ngrams"]
        words = arrays["words"].tobytes().decode().split("\n")
        self._rows = {word: row for row, word in enumerate(words)}
        return self._vectors.shape[1]

    def look_up(self, form: str) -> Floats:
        if form in self._rows:
            return self._vectors[self._rows[form]].astype(numpy.float32)
        padded = f"<{form[:100]}>"
        rows = [
            _hash(padded[start : start + size]) % len(self._ngrams)
            for size in range(SHORTEST, LONGEST + 1)
            for start in range(len(padded) - size + 1)
        ]
        return self._ngrams[rows].mean(axis=0, dtype=numpy.float32)

    def predict(self, excerpts: Sequence[Excerpt]) -> list[Floats]:
        return embed_by_form(excerpts, lambda forms: numpy.array([*map(self.look_up, forms)]))
