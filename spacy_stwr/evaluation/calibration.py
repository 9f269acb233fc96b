"""How well `stwr_score` agrees with the share of stretches that are right."""

from collections.abc import Iterable
from typing import Any

from spacy_stwr.schema import Stretch


def measure_calibration(judged: Iterable[tuple[Stretch, bool]]) -> dict[str, Any] | None:
    """By tenths of the score: stretches, their mean score, and the share that is right.

    `error` is the mean gap between the last two over all stretches, `error_by_tenth` over tenths.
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
