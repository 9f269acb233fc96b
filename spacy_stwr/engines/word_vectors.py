"""An embedder of fixed word vectors, copied from a spaCy pipeline and stored with the weights."""

from collections.abc import Callable, Sequence
from itertools import islice

import numpy
import safetensors.numpy
import spacy
from thinc.api import Optimizer

from spacy_stwr.engines.dense import find_principal_axes
from spacy_stwr.engines.embedder import Excerpt, embed_by_form
from spacy_stwr.engines.hashed import CASED_WORD, hash_forms
from spacy_stwr.engines.protocol import Files
from spacy_stwr.errors import PipelineError
from spacy_stwr.german.words import Floats

_FILE = "word_vectors.safetensors"
# The spread of the values, which is that of the hashed embeddings beside them, and their 8-bit step.
_SPREAD, _STEP = 0.6, 0.03


class WordVectors:
    """They tell what a word is like that the training texts lack. An unknown word is all zeros."""

    batch_size = 32

    def __init__(self, *, pipeline: str, words: int, width: int) -> None:
        self.config = {"@misc": "spacy_stwr.WordVectors.v1", "pipeline": pipeline}
        self.config |= {"words": words, "width": width}  # type: ignore[dict-item]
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

    def begin_update(
        self, excerpts: Sequence[Excerpt], *, drop: float
    ) -> tuple[list[Floats], Callable[[list[Floats]], None]]:
        """Some words are hidden, as in the texts of a later user some are unknown."""
        vectors = self.predict(excerpts)
        shown = [rows * (numpy.random.random((len(rows), 1)) > drop / 2) for rows in vectors]
        return shown, lambda gradients: None

    def finish_update(self, optimizer: Optimizer) -> None:
        """The vectors stay as they are."""

    def to_files(self) -> dict[str, bytes]:
        return {_FILE: safetensors.numpy.save(self._arrays)}

    def from_files(self, files: Files) -> None:
        self._arrays = safetensors.numpy.load(files[_FILE])
