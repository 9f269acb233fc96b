"""All scores of one evaluation, with their breakdowns, as plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from spacy_stwr.evaluation.calibration import measure_calibration
from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.evaluation.scores import EXACT_SPAN, RULE, SPAN, Tally, judge_stretches, tally
from spacy_stwr.schema import (
    DIRECT,
    FREE_INDIRECT,
    INDIRECT,
    MEDIUM,
    NONFACTUAL,
    REPORTED,
    ROLES,
    SPEAKERS,
    TYPES,
    Stretch,
)

# Keys of a document's metadata, as the corpus names them.
BREAKDOWNS = ("perspective", "fictional", "quotes")
HEADLINES = (DIRECT, RULE, INDIRECT, REPORTED, SPAN, MEDIUM, SPEAKERS)
_ORDER = (
    *(DIRECT, RULE, INDIRECT, REPORTED, FREE_INDIRECT, f"{FREE_INDIRECT}_elsewhere"),
    *(SPAN, EXACT_SPAN, *(f"{SPAN}_{name}" for name in TYPES), MEDIUM, NONFACTUAL),
    *(*ROLES, *(f"{SPEAKERS}_{name}" for name in TYPES)),
)

Row = dict[str, Any]


def describe(found: Tally) -> dict[str, float]:
    scores = {"precision": found.precision, "recall": found.recall, "f1": found.f1}
    return {name: round(value, 4) for name, value in scores.items()} | asdict(found)


def _describe_all(tallies: dict[str, Tally], names: Sequence[str]) -> dict[str, Any]:
    return {name: describe(tallies[name]) for name in names if name in tallies}


def make_report(documents: Sequence[tuple[Comparison, Sequence[Stretch]]]) -> dict[str, Any]:
    """Breakdowns and calibration cover the documents in which all four types were labelled."""
    complete = [pair for pair in documents if len(pair[0].types) == len(TYPES)]
    breakdowns: dict[str, Any] = {}
    for key in BREAKDOWNS:
        groups: dict[str, list] = {}
        for pair in complete:
            # A document with two kinds of marks counts under both.
            for value in str(pair[0].gold.meta.get(key) or "").split():
                groups.setdefault(value, []).append(pair)
        if groups:
            breakdowns[key] = {
                value: {"documents": len(group), **_describe_all(tally(group), HEADLINES)}
                for value, group in sorted(groups.items())
            }
    return {
        "documents": len(documents),
        "scores": _describe_all(tally(documents), _ORDER),
        "calibration": measure_calibration(judge_stretches(complete)),
        "breakdowns": breakdowns,
    }


def format_table(rows: Sequence[Sequence[object]]) -> str:
    cells = [[f"{v:.3f}" if isinstance(v, float) else str(v) for v in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, values, widths)]) for name, *values in cells
    )


def format_markdown(tables: Mapping[str, Sequence[Row]]) -> str:
    """Each table under its title."""
    blocks = []
    for title, rows in tables.items():
        cells = [[f"{v:.2f}" if isinstance(v, float) else str(v) for v in r.values()] for r in rows]
        lines = [list(rows[0]), ["---"] * len(rows[0]), *cells] if rows else []
        blocks += [f"## {title}", "\n".join(f"| {' | '.join(line)} |" for line in lines)]
    return "\n\n".join(blocks)


def _show(scores: dict[str, Any], name: str, measure: str = "f1") -> float | str:
    """A share of nothing is a dash, because 0.000 would look like a failure."""
    total = "predicted" if measure == "precision" else "gold"
    return scores[name][measure] if name in scores and scores[name][total] else "-"


def format_report(report: dict[str, Any]) -> str:
    """The report as plain tables. For the medium, all three figures are its accuracy."""
    found, measures = report["scores"], ("precision", "recall", "f1")
    scores = [[n, *(_show(found, n, m) for m in measures), found[n]["gold"]] for n in found]
    tables: list[list] = [[["score", "precision", "recall", "F1", "gold"], *scores]] * bool(scores)
    if characters := report.get("characters"):
        rows = [[name, s["accuracy"], s["gold"]] for name, s in characters["scores"].items()]
        if (gap := characters["calibration_gap"]) is not None:
            rows.append(["gap of stwr_character_score", gap, ""])
        tables.append([["who speaks", "accuracy", "gold"], *rows])
    for key, groups in report["breakdowns"].items():
        rows = [[v, g["documents"], *(_show(g, n) for n in HEADLINES)] for v, g in groups.items()]
        tables.append([[f"F1 by {key}", "documents", *HEADLINES], *rows])
    if calibration := report["calibration"]:
        rows = [
            [f"{t['from']:.1f}", t["stretches"], t["score"], t["right"]]
            for t in calibration["tenths"]
        ]
        gaps = [["gap, by stretch", "", "", calibration["error"]]]
        gaps += [["gap, by tenth", "", "", calibration["error_by_tenth"]]]
        tables.append([["stwr_score from", "stretches", "mean score", "right"], *rows, *gaps])
    return "\n\n".join(map(format_table, tables))
