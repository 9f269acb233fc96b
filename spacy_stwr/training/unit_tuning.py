"""Choose the thresholds of an engine that scores whole units of words, by the *segment* score."""

from collections.abc import Sequence

import numpy

from spacy_stwr.arrays import Bools, Floats, lie_within
from spacy_stwr.decoding.settings import Decoding
from spacy_stwr.engines.protocol import Prediction
from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.evaluation.segments import find_touched
from spacy_stwr.german.words import Words
from spacy_stwr.schema import TYPES

_THRESHOLDS = numpy.arange(4, 91, 2) / 100


def choose_threshold(probabilities: Floats, labels: Bools) -> float:
    """The best F1 on average with the thresholds beside it, so that no lucky peak wins."""
    found = probabilities >= _THRESHOLDS[:, None]
    f1 = 2 * (found & labels).sum(axis=1) / (found.sum(axis=1) + labels.sum())
    return float(_THRESHOLDS[numpy.convolve(f1, [1, 2, 3, 2, 1], mode="same").argmax()])


def choose_thresholds(samples: Sequence[tuple[Comparison, Words, Prediction]]) -> dict[str, float]:
    """Each type is tuned on all texts that are labelled for it."""
    thresholds = Decoding().thresholds
    for column, name in enumerate(TYPES):
        highest: list[float] = []
        labels: list[bool] = []
        for gold, words, prediction in samples:
            scores = prediction.channel(name)
            if scores is not None and name in gold.types:
                units = numpy.array([words.characters(*unit) for unit in prediction.units]).T
                checked = lie_within(units[0], units[1], gold.gold.checked)
                peaks = numpy.maximum.reduceat(scores, words.starts.searchsorted(units[0]))
                highest += peaks[checked].tolist()
                labels += find_touched(units, gold.gold.stretches or ())[checked, column].tolist()
        if any(labels):
            thresholds[name] = choose_threshold(numpy.array(highest), numpy.array(labels))
    return thresholds
