"""An embedder of fixed word vectors, copied from a spaCy pipeline and stored with the weights."""

from collections.abc import Sequence
from itertools import islice

import numpy
import safetensors.numpy
import spacy

from spacy_stwr.arrays import Floats, find_principal_axes
from spacy_stwr.engines.embedders.embedder import Excerpt, Frozen, embed_by_form
from spacy_stwr.engines.embedders.hashed import CASED_WORD, hash_forms
from spacy_stwr.engines.protocol import Files
from spacy_stwr.errors import PipelineError

_FILE = "word_vectors.safetensors"
# The values spread like the hashed embeddings beside them, and are stored in steps of this size.
_SPREAD, _STEP = 0.6, 0.03


class WordVectors(Frozen):
    """They tell what a word is like that the training texts lack. An unknown word is all zeros."""

    goes_by_form = True

    def __init__(self, *, pipeline: str, words: int, width: int) -> None:
        self.config = {"@misc": "spacy_stwr.WordVectors.v1", "pipeline": pipeline}
        self.config |= {"words": words, "width": width}
        self._pipeline, self._words, self.width = pipeline, words, width
        self._arrays: dict[str, numpy.ndarray] = {}

    def initialize(self) -> None:
        try:
            vocab = spacy.load(self._pipeline, config={"nlp": {"pipeline": []}}).vocab
        except OSError as error:
            raise PipelineError(
                f"Training needs the word vectors of {self._pipeline!r}, which is not installed. "
                f"Run: python -m spacy download {self._pipeline}"
            ) from error
        table = numpy.asarray(vocab.vectors.data)
        if table.shape[1] < self.width:
            raise PipelineError(f"{self._pipeline}: it has no vectors of {self.width} values.")
        table = table / (numpy.linalg.norm(table, axis=1, keepdims=True) + 1e-9)
        table -= table.mean(axis=0)
        table = table @ find_principal_axes(table)[:, : self.width]
        table = numpy.rint(table * (_SPREAD / table.std() / _STEP)).clip(-127, 127)
        # A pipeline lists its frequent words first, and they win where two fold into one key.
        known = ((vocab.strings[key], row) for key, row in vocab.vectors.key2row.items())
        forms, rows = zip(*islice((k for k in known if k[0].isalpha()), self._words), strict=True)
        keys, first = numpy.unique(hash_forms(forms)[:, CASED_WORD], return_index=True)
        self._arrays = {
            "keys": keys,
            "rows": numpy.array(rows, dtype=numpy.min_scalar_type(len(table)))[first],
            "table": table.astype(numpy.int8),
        }

    def _embed(self, forms: list[str]) -> Floats:
        keys, wanted = self._arrays["keys"], hash_forms(forms)[:, CASED_WORD]
        places = numpy.minimum(keys.searchsorted(wanted), len(keys) - 1)
        scales = (keys[places] == wanted) * numpy.float32(_STEP)
        return self._arrays["table"][self._arrays["rows"][places]] * scales[:, None]

    def predict(self, excerpts: Sequence[Excerpt]) -> list[Floats]:
        return embed_by_form(excerpts, self._embed)

    def to_files(self) -> dict[str, bytes]:
        return {_FILE: safetensors.numpy.save(self._arrays)}

    def from_files(self, files: Files) -> None:
        self._arrays = safetensors.numpy.load(files[_FILE])
