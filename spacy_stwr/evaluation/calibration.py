"""Calibrate scores so that they match the share of correct answers, and measure the gap."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy

from spacy_stwr.arrays import logit, sigmoid
from spacy_stwr.schema import Stretch


def fit_calibration(scores: Sequence[float], right: Sequence[bool]) -> tuple[float, float]:
    """Platt scaling: fit (slope, offset) by Newton's method, regularized towards (1, 0)."""
    inputs = numpy.stack([logit(numpy.array(scores)), numpy.ones(len(scores))], axis=1)
    neutral = numpy.array([1.0, 0.0])
    fitted = numpy.zeros(2)
    for _ in range(25):
        found = sigmoid(inputs @ fitted)
        gradient = inputs.T @ (found - right) + fitted - neutral
        fitted -= numpy.linalg.solve(
            (inputs.T * found * (1 - found)) @ inputs + numpy.eye(2), gradient
        )
    return round(float(fitted[0]), 3), round(float(fitted[1]), 3)


def measure_calibration(judged: Iterable[tuple[Stretch, bool]]) -> dict[str, Any] | None:
    """Bin the stretches by tenths of the score, with each bin's size, mean score and accuracy.

    `error` is the expected calibration error: the gap between score and accuracy, weighted by the
    size of the bins. `error_by_tenth` is the unweighted mean.
    """
    groups: dict[int, list[tuple[float, bool]]] = {}
    for stretch, right in judged:
        if stretch.score is not None:
            groups.setdefault(min(int(stretch.score * 10), 9), []).append((stretch.score, right))
    if not groups:
        return None
    tenths = [
        {
            "from": tenth / 10,
            "stretches": len(group),
            "score": sum(score for score, _ in group) / len(group),
            "right": sum(right for _, right in group) / len(group),
        }
        for tenth, group in sorted(groups.items())
    ]
    gaps = [(abs(tenth["score"] - tenth["right"]), tenth["stretches"]) for tenth in tenths]
    return {
        "error": sum(gap * size for gap, size in gaps) / sum(size for _, size in gaps),
        "error_by_tenth": sum(gap for gap, _ in gaps) / len(gaps),
        "tenths": tenths,
    }
