"""Choose the decoder's settings on dev: thresholds, calibration of the score, and the veto."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy
from spacy.language import Language

from spacy_stwr.decoding.settings import Decoding, Rules
from spacy_stwr.decoding.stretches import find_stretches
from spacy_stwr.engines.protocol import Engine, Prediction
from spacy_stwr.evaluation.calibration import fit_calibration
from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.evaluation.scores import SPAN, Tally, judge_stretches, tally
from spacy_stwr.german.words import Words, read_words
from spacy_stwr.records import to_doc
from spacy_stwr.schema import FREE_INDIRECT, NONFACTUAL, TYPES, Record, Stretch
from spacy_stwr.training import unit_tuning
from spacy_stwr.training.sampling.passages import is_one_speech
from spacy_stwr.training.schricker2019.parses import prepare

_THRESHOLDS = (0.2, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8)
# Dev is small, so a threshold must gain 0.006 of F1 for each tenth by which it is unusual.
_USUAL, _CAUTION = 0.45, 0.06
_VETOES: Sequence[float] = (0.0, 0.2, 0.4, 0.6)


class Sample(NamedTuple):
    """A gold document with the engine's prediction, which is made once and decoded often."""

    gold: Comparison
    words: Words
    prediction: Prediction


def predict_samples(records: Iterable[Record], nlp: Language, engine: Engine) -> list[Sample]:
    docs = ((record, to_doc(replace(record, stretches=None), nlp)) for record in records)
    return [
        Sample(Comparison(record), words, engine.predict(prepare(doc, nlp), words))
        for record, doc in docs
        if (words := read_words(doc))
    ]


def _decode(
    samples: Sequence[Sample], decoding: Decoding
) -> list[tuple[Comparison, list[Stretch]]]:
    return [(s.gold, find_stretches(s.words, s.prediction, decoding)) for s in samples]


def _score(samples: Sequence[Sample], decoding: Decoding) -> dict[str, float]:
    """The F1 of each type and of spans, as a mean in which every corpus counts alike.

    Corpora are told apart by the types that they label. Free indirect is left to those that were
    labelled with it in mind, if there are any.
    """
    corpora: dict[tuple[str, ...], list[Sample]] = {}
    for sample in samples:
        corpora.setdefault(tuple(sample.gold.types), []).append(sample)
    tallies = {types: tally(_decode(own, decoding)) for types, own in corpora.items()}
    complete = tallies.get(TYPES, {})
    scores = {}
    for name in (*TYPES, SPAN):
        found = [own for own in tallies.values() if own.get(name, Tally()).gold]
        if name == FREE_INDIRECT:
            found = [own for own in found if own is not complete] or found
        elif name == SPAN and complete:
            found = [complete]
        if found:
            scores[name] = float(numpy.mean([own[name].f1 for own in found]))
    return scores


def _find_peak(scores: Sequence[float]) -> float:
    """The best of _THRESHOLDS, smoothed over its neighbours, as a few stretches sway a score."""
    smooth = numpy.convolve(numpy.pad(scores, 1, mode="edge"), [0.25, 0.5, 0.25], mode="valid")
    return _THRESHOLDS[(smooth - _CAUTION * numpy.abs(numpy.array(_THRESHOLDS) - _USUAL)).argmax()]


def _choose_thresholds(samples: Sequence[Sample], decoding: Decoding) -> dict[str, float]:
    runs = [
        _score(samples, replace(decoding, thresholds=dict.fromkeys(TYPES, threshold)))
        for threshold in _THRESHOLDS
    ]
    thresholds = dict(decoding.thresholds)
    for name in (name for name in TYPES if name in runs[0]):
        thresholds[name] = _find_peak([run[name] for run in runs])
    return thresholds


def _choose_nonfactual(samples: Sequence[Sample], decoding: Decoding) -> float:
    labelled = [sample for sample in samples if NONFACTUAL in sample.gold.gold.annotated]
    runs = [
        tally(_decode(labelled, replace(decoding, nonfactual=threshold))).get(NONFACTUAL, Tally())
        for threshold in _THRESHOLDS
    ]
    return _find_peak([run.f1 for run in runs]) if runs[0].gold else decoding.nonfactual


def _calibrate(samples: Sequence[Sample], decoding: Decoding) -> Decoding:
    judged = list(judge_stretches(_decode(samples, replace(decoding, calibration={}, veto=0.0))))
    calibration: dict[str, Sequence[float]] = {}
    for name in TYPES:
        own = [(s.score or 0.0, right) for s, right in judged if s.type == name]
        if own:
            calibration[name] = fit_calibration([score for score, _ in own], [r for _, r in own])
    return replace(decoding, calibration=calibration)


def tune(samples: Sequence[Sample], rules: Rules) -> Decoding:
    """Samples that are the inside of one unmarked speech are left out: they mislead on direct.

    Predictions for whole units get their thresholds by the score of those, and no veto.
    """
    samples = [s for s in samples if not is_one_speech(s.gold.gold, s.words)]
    decoding = Decoding(rules=rules)
    if any(sample.prediction.units for sample in samples):
        thresholds = unit_tuning.choose_thresholds(samples)
        return _calibrate(samples, replace(decoding, thresholds=thresholds))
    # The veto moves with the thresholds, so these are chosen once more when it is known.
    for _ in range(2):
        thresholds = _choose_thresholds(samples, decoding)
        decoding = _calibrate(samples, replace(decoding, thresholds=thresholds))
        options = [replace(decoding, veto=veto) for veto in _VETOES]
        decoding = max(options, key=lambda option: sum(_score(samples, option).values()))
    return replace(decoding, nonfactual=_choose_nonfactual(samples, decoding))
