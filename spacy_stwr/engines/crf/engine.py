"""Connects the four binary taggers to `stwr_classifier`."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy
import safetensors.torch
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Optimizer, PyTorchWrapper
from torch import nn

from spacy_stwr.arrays import Bools, Floats
from spacy_stwr.engines.crf.cache import FILE_VARIABLE, Cache, embed
from spacy_stwr.engines.crf.chunks import find_cuts, plan_chunks
from spacy_stwr.engines.crf.network import BinaryTagger
from spacy_stwr.engines.embedders.embedder import Embedder
from spacy_stwr.engines.protocol import COLUMN, Files, Prediction, Proposer, TrainingExample
from spacy_stwr.german.sentences import find_sentence_starts
from spacy_stwr.german.words import Words
from spacy_stwr.progress import report

_FILE = "taggers.safetensors"
_CHUNKS_AT_A_TIME = 32
# Spelled out, because stored weights have a tagger for each of these and for no other.
_TYPES = ("direct", "indirect", "free_indirect", "reported")
_COLUMNS = [COLUMN[name] for name in _TYPES]


class CrfEngine:
    """The taggers share only the frozen embeddings. Their marginals are the channels."""

    def __init__(
        self, embedder: Embedder, *, hidden: int, depth: int, chunk: int, overlap: int
    ) -> None:
        self.config: dict[str, Any] = {"@misc": "spacy_stwr.Crf.v1", "embedder": embedder.config}
        self.config |= {"hidden": hidden, "depth": depth, "chunk": chunk, "overlap": overlap}
        self._embedder = embedder
        self._plan = partial(plan_chunks, size=chunk, overlap=overlap)
        self._make_tagger = partial(BinaryTagger, inputs=embedder.width, hidden=hidden, depth=depth)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._taggers = {name: self._make_tagger() for name in _TYPES}
        self._network = nn.ModuleDict(self._taggers)
        self._model = PyTorchWrapper(self._network)
        self._cache: Cache | None = None

    def _embed(self, chunks: list[list[str]], *, training: bool) -> list[Floats]:
        if self._cache is None and (training or os.environ.get(FILE_VARIABLE)):
            self._cache = Cache(self._embedder)
        vectors = self._cache.embed(chunks) if self._cache else embed(self._embedder, chunks)
        return [rows.astype(numpy.float32) for rows in vectors]

    def predict(self, doc: Doc, words: Words) -> Prediction:
        scores = numpy.empty((len(words), len(_TYPES)), dtype=numpy.float32)
        chunks = self._plan(find_cuts(doc, words), len(words))
        for first in range(0, len(chunks), _CHUNKS_AT_A_TIME):
            batch = chunks[first : first + _CHUNKS_AT_A_TIME]
            vectors = self._embed([words.forms[c.start : c.end] for c in batch], training=False)
            for column, tagger in enumerate(self._taggers.values()):
                for chunk, inside in zip(batch, tagger.predict(vectors), strict=True):
                    scores[chunk.keep_start : chunk.keep_end, column] = inside[chunk.kept]
            report(batch[-1].end, len(words))
        return Prediction(_TYPES, scores)

    def _cut(self, examples: Iterable[TrainingExample]) -> Iterator[tuple[list[str], Bools]]:
        """Each chunk's forms, and the tags that its words may have: words × types × 2."""
        for example in examples:
            forms = example.words.forms[slice(*example.focus)]
            inside, unknown = example.targets[:, _COLUMNS] >= 0.5, example.known[:, _COLUMNS] == 0
            allowed = numpy.stack([~inside | unknown, inside | unknown], axis=2)
            cuts = [start - example.focus[0] for start in find_sentence_starts(example.words)]
            for start, end, _, _ in self._plan([c for c in cuts if 0 < c < len(forms)], len(forms)):
                yield forms[start:end], allowed[start:end]

    def initialize(
        self, examples: Callable[[], Iterable[TrainingExample]], nlp: Language | None
    ) -> None:
        self._embedder.initialize()
        self._start_afresh()
        if chunks := [forms for forms, _ in islice(self._cut(examples()), _CHUNKS_AT_A_TIME)]:
            vectors = numpy.concatenate(self._embed(chunks, training=True))
            for tagger in self._taggers.values():
                tagger.standardize_like(vectors)

    def update(
        self, examples: Sequence[TrainingExample], *, propose: Proposer, drop: float
    ) -> dict[str, float]:
        chunks, allowed = zip(*self._cut(examples), strict=True)
        vectors, losses = self._embed(list(chunks), training=True), {}
        for column, (name, tagger) in enumerate(self._taggers.items()):
            if used := [number for number, tags in enumerate(allowed) if not tags[:, column].all()]:
                batch = [vectors[n] for n in used], [allowed[n][:, column] for n in used]
                losses[name] = tagger.learn(*batch, drop=drop)
        return losses

    def finish_update(self, optimizer: Optimizer) -> None:
        self._model.finish_update(optimizer)
        # Without a gradient, a tagger that the next batch has no labels for takes no step.
        self._network.zero_grad(set_to_none=True)

    def to_files(self) -> dict[str, bytes]:
        weights = {name: value.cpu() for name, value in self._network.state_dict().items()}
        return {_FILE: safetensors.torch.save(weights), **self._embedder.to_files()}

    def from_files(self, files: Files) -> None:
        self._embedder.from_files(files)
        self._network.load_state_dict(safetensors.torch.load(files[_FILE]))
        self._cache = None
