"""Have a teacher label texts, with its stretches and with its probabilities for every word."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy

from spacy_stwr.decoding.conventions import apply_conventions
from spacy_stwr.decoding.stretches import find_stretches
from spacy_stwr.engines.examples import SOFT_CHANNELS
from spacy_stwr.errors import PipelineError
from spacy_stwr.formats import read_records, write_records
from spacy_stwr.german.words import split_words
from spacy_stwr.loading import load
from spacy_stwr.pipeline.classifier import FACTORY, Classifier
from spacy_stwr.schema import Record
from spacy_stwr.training.distillation.soft_labels import read_soft_labels, write_soft_labels


class Teacher:
    """An engine that labels portions of text, and keeps the labels in a folder."""

    def __init__(self, engine: str, folder: Path) -> None:
        self._nlp, self._folder = load(engine, characters=False), folder
        classifier = dict(self._nlp.pipeline).get(FACTORY)
        if not isinstance(classifier, Classifier):
            raise PipelineError(f"{engine}: a teacher needs the component '{FACTORY}'.")
        self._classifier = classifier

    def _has_labelled(self, path: Path, words: int) -> bool:
        if not path.exists() or next(read_records(path)).provenance != self._classifier.provenance:
            return False
        return [len(rows) for rows in read_soft_labels(path).values()] == [words]

    def label(self, portion: Record) -> Path:
        """The file of the labelled portion. It is written unless this teacher has done so."""
        path = self._folder / f"{hashlib.sha256(portion.text.encode()).hexdigest()[:16]}.jsonl"
        words = split_words(portion.text)
        if self._has_labelled(path, len(words)):
            return path
        weights, decoding = self._classifier.weights, self._classifier.decoding
        prediction = weights.engine.predict(self._nlp.tokenizer(portion.text), words)
        if tuple(prediction.channels) != SOFT_CHANNELS or prediction.vectors is None:
            raise PipelineError(
                f"'{weights.name}' cannot be a teacher. Use a neural engine, such as transformer."
            )
        stretches = find_stretches(words, prediction, decoding)
        scores = apply_conventions(prediction, words, decoding.rules).scores
        write_soft_labels(path, {portion.id: numpy.hstack([scores, prediction.vectors])})
        provenance = self._classifier.provenance
        write_records([replace(portion, stretches=stretches, provenance=provenance)], path)
        return path
