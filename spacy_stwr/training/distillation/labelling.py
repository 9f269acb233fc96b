"""Have a teacher label texts, with its stretches and with its probabilities for every word."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy
from spacy.language import Language

from spacy_stwr.decoding.conventions import apply_conventions
from spacy_stwr.decoding.stretches import find_stretches
from spacy_stwr.engines.lessons import SOFT_CHANNELS
from spacy_stwr.errors import PipelineError
from spacy_stwr.formats import read_records, write_records
from spacy_stwr.german.words import split_words
from spacy_stwr.pipeline.classifier import Classifier
from spacy_stwr.schema import Record
from spacy_stwr.training.distillation.soft_labels import read_soft_labels, write_soft_labels


def label_portion(portion: Record, nlp: Language, teacher: Classifier, folder: Path) -> None:
    """Write the portion's two files into the folder, unless this teacher has done so before."""
    path = folder / f"{hashlib.sha256(portion.text.encode()).hexdigest()[:16]}.jsonl"
    words = split_words(portion.text)
    fits = [len(rows) for rows in read_soft_labels(path).values()] == [len(words)]
    if fits and path.exists() and next(read_records(path)).provenance == teacher.provenance:
        return
    prediction = teacher.weights.engine.predict(nlp.tokenizer(portion.text), words)
    if tuple(prediction.channels) != SOFT_CHANNELS or prediction.vectors is None:
        raise PipelineError(f"'{teacher.weights.name}' cannot teach: it lacks some channels.")
    stretches = find_stretches(words, prediction, teacher.decoding)
    folder.mkdir(parents=True, exist_ok=True)
    scores = apply_conventions(prediction, words, teacher.decoding.rules).scores
    write_soft_labels(path, {portion.id: numpy.hstack([scores, prediction.vectors])})
    write_records([replace(portion, stretches=stretches, provenance=teacher.provenance)], path)
