"""Choose the decoder's settings for a pipeline with segments, by the *segment* score."""

from collections.abc import Iterable, Sequence

import numpy
from spacy.language import Language

from spacy_stwr.arrays import Bools, Floats, Ints
from spacy_stwr.decoding.stretches import Decoding, find_stretches
from spacy_stwr.engines.protocol import Engine
from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.evaluation.scores import judge_stretches
from spacy_stwr.evaluation.segments import find_touched, locate_segments
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import TYPES, Record
from spacy_stwr.training.sampling.passages import is_one_speech
from spacy_stwr.training.schricker2019.parses import prepare
from spacy_stwr.training.tuning import Sample, fit_calibration

_THRESHOLDS = numpy.arange(4, 91, 2) / 100


def choose_threshold(probabilities: Floats, labels: Bools) -> float:
    """The best F1 on average with the thresholds beside it, so that no lucky peak wins."""
    found = probabilities >= _THRESHOLDS[:, None]
    f1 = 2 * (found & labels).sum(axis=1) / (found.sum(axis=1) + labels.sum())
    return float(_THRESHOLDS[numpy.convolve(f1, [1, 2, 3, 2, 1], mode="same").argmax()])


def _choose_thresholds(samples: Sequence[tuple[Sample, Ints]]) -> dict[str, float]:
    thresholds = Decoding().thresholds
    for column, name in enumerate(TYPES):
        highest: list[float] = []
        labels: list[bool] = []
        for sample, segments in (pair for pair in samples if name in pair[0].gold.types):
            scores = sample.prediction.scores[:, sample.prediction.channels.index(name)]
            first_words = sample.words.starts.searchsorted(segments[0])
            highest += numpy.maximum.reduceat(scores, first_words).tolist()
            labels += find_touched(segments, sample.gold.gold.stretches or ())[:, column].tolist()
        if any(labels):
            thresholds[name] = choose_threshold(numpy.array(highest), numpy.array(labels))
    return thresholds


def tune(records: Iterable[Record], nlp: Language, engine: Engine) -> Decoding:
    """Each type is tuned on all texts labelled for it, but for those from inside one speech."""
    samples = []
    for record in records:
        if (words := split_words(record.text)) and not is_one_speech(record, words):
            doc = prepare(nlp.tokenizer(record.text), nlp)
            sample = Sample(Comparison(record), words, engine.predict(doc, words))
            samples.append((sample, locate_segments(doc)))
    plain = Decoding(_choose_thresholds(samples))
    decoded = ((s.gold, find_stretches(s.words, s.prediction, plain)) for s, _ in samples)
    judged = list(judge_stretches(decoded))
    calibration: dict[str, Sequence[float]] = {}
    for name in TYPES:
        if own := [(s.score or 0.0, right) for s, right in judged if s.type == name]:
            calibration[name] = fit_calibration(*zip(*own, strict=True))
    return Decoding(plain.thresholds, calibration)
