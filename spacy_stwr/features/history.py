"""The labels of neighbouring segments (section 3.4.7). The engine adds them, as it has labels."""

import numpy

from spacy_stwr.arrays import Floats, Ints
from spacy_stwr.features.view import Features, shift
from spacy_stwr.schema import TYPES

REACH = 10


def history_features(labels: Floats, documents: Ints, *, ahead: bool = False) -> Features:
    """From labels or probabilities as segments × TYPES, and the number of each one's document.

    With `ahead`, the features describe the segments that follow, which the paper does not do.
    """
    side, sign = ("next", -1) if ahead else ("previous", 1)
    distances = [sign * distance for distance in range(1, REACH + 1)]
    same = numpy.array([shift(documents + 1, steps) == documents + 1 for steps in distances])
    features = {}
    for name, column in zip(TYPES, labels.T, strict=True):
        seen = numpy.array([shift(column, steps) for steps in distances]) * same
        features[f"{name}_in_{side}_segment"] = seen[0]
        features[f"{name}_in_{side}_five"] = seen[:5].max(axis=0)
        features[f"{name}_in_{side}_ten"] = seen.sum(axis=0)
    counts = [features[f"{name}_in_{side}_ten"] for name in TYPES]
    return features | {f"labels_in_{side}_ten": numpy.sum(counts, axis=0)}
