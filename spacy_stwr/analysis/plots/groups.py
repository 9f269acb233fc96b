"""Groups of documents: each group's share with its interval, and each document as a point."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from spacy_stwr.analysis.groups import Group, Key, in_order, is_year, name_group
from spacy_stwr.analysis.plots.style import (
    BLACK,
    GREY,
    MAX_BARS,
    WIDTH,
    as_percent,
    name_panel,
    shorten,
)
from spacy_stwr.formats.display.palette import COLOURS
from spacy_stwr.schema import TYPES

# The marker, its filling and the line of each series over time. They stay apart in grey.
_SERIES = (("o", True, "-"), ("s", False, "--"), ("^", True, ":"), ("D", False, "-."))
# Above this number, the points are rasterized in a vector figure.
_MANY_POINTS = 2000
_NOTE = "Small points are documents. Bars are 95% intervals."


def _shares(group: Group, name: str) -> Any:
    return numpy.array([count.share(name) for count in group.counts], dtype=float)


def _intervals(groups: Sequence[Group], name: str) -> Any:
    """Shares, lower ends and upper ends. What is unknown is NaN, which is not drawn."""
    return numpy.array([group.estimates[name][1:] for group in groups], dtype=float).T


def _points(panel: Any, x: Any, y: Any, name: str, marker: str = "o", filled: bool = True) -> None:
    style = {"color": COLOURS[name], "mfc": COLOURS[name] if filled else "none", "mew": 0.6}
    alpha = 0.75 if len(x) < 100 else 0.3
    panel.plot(x, y, marker, ms=2.8, alpha=alpha, rasterized=len(x) > _MANY_POINTS, **style)


def _scale(panel: Any, axis: Any, groups: Sequence[Group], name: str, ticks: int) -> None:
    counts = [count for group in groups for count in group.counts]
    name_panel(panel, name, counts)
    as_percent(axis, max(count.share(name) or 0 for count in counts), ticks=ticks)


def _side_by_side(groups: Sequence[Group], columns: Sequence[str]) -> Figure:
    largest = sorted(groups, key=lambda group: -len(group.counts))[:MAX_BARS]
    shown = sorted(largest, key=lambda group: in_order(group.key))
    figure = Figure(figsize=(WIDTH, 1 + len(shown) * (0.36 if len(shown) <= 12 else 0.21)))
    panels, places = figure.subplots(1, len(TYPES), sharey=True), numpy.arange(len(shown))
    for panel, name in zip(panels, TYPES, strict=True):
        random = numpy.random.default_rng(0)
        for place, group in zip(places, shown, strict=True):
            shares = numpy.sort(_shares(group, name))
            _points(panel, shares, place + random.uniform(0.12, 0.36, len(shares)), name)
        shares, low, high = _intervals(shown, name)
        panel.hlines(places - 0.1, low, high, color=BLACK, lw=1.1)
        panel.plot(shares, places - 0.1, "o", color=BLACK, ms=4, clip_on=False)
        panel.tick_params(axis="y", length=0)
        _scale(panel, panel.xaxis, shown, name, ticks=3)
    labels = [f"{shorten(name_group(group.key), 32)} ({len(group.counts):,})" for group in shown]
    panels[0].set_yticks(places, labels)
    panels[0].set_ylim(len(shown) - 0.4, -0.6)
    panels[0].set_ylabel(shorten(", ".join(columns), 12 + 3 * len(shown)))
    cut = f" The {len(shown)} largest of {len(groups):,} groups." * (len(shown) < len(groups))
    figure.supxlabel(f"Share of words. {_NOTE}{cut}", color=GREY)
    return figure


def _over_time(series: dict[Key, list[Group]], time: int, column: str) -> Figure:
    figure = Figure(figsize=(WIDTH, 4.8))
    panels = figure.subplots(2, 2, sharex=True).ravel()
    groups = [group for line in series.values() for group in line]
    starts = sorted({int(group.key[time]) for group in groups})
    is_decades = any(years[time] != int(g.key[time]) for g in groups for years in g.years)
    gap = 1.2 if is_decades else min((b - a for a, b in pairwise(starts)), default=1) / 8
    legend = []
    for number, (key, line) in enumerate(series.items()):
        marker, filled, dashes = _SERIES[number]
        style: Any = {"marker": marker, "ls": dashes, "mfc": BLACK if filled else "white"}
        style |= {"color": BLACK, "ms": 4, "lw": 0.8}
        legend.append(Line2D([], [], label=shorten(name_group(key), 20), **style))
        shift = 4.5 * is_decades + gap * (number - (len(series) - 1) / 2)
        x = numpy.array([int(group.key[time]) for group in line]) + shift
        years = [years[time] for group in line for years in group.years]
        for panel, name in zip(panels, TYPES, strict=True):
            points = numpy.concatenate([_shares(group, name) for group in line])
            _points(panel, years, points, name, marker, filled)
            shares, low, high = _intervals(line, name)
            panel.vlines(x, low, high, color=BLACK, lw=0.8)
            panel.plot(x, shares, zorder=3, clip_on=False, **style)
    for panel, name in zip(panels, TYPES, strict=True):
        _scale(panel, panel.yaxis, groups, name, ticks=4)
    if len(starts) == 1:
        panels[0].set_xlim(starts[0] - 1, starts[0] + (10 if is_decades else 1))
    panels[0].xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    panels[0].xaxis.set_major_formatter("{x:.0f}")
    if len(series) > 1:
        figure.legend(handles=legend, loc="outside upper right", ncols=len(series), frameon=False)
    figure.supylabel("share of words")
    figure.supxlabel(f"By {shorten(column, 30)}. {_NOTE}", color=GREY)
    return figure


def draw_groups(groups: Sequence[Group], columns: Sequence[str]) -> Figure:
    """Draw the groups over time if a column holds years, and the others make only a few lines.

    Documents without a year have no place there.
    """
    for time, column in enumerate(columns):
        dated = [group for group in groups if group.key[time]]
        series: dict[Key, list[Group]] = {}
        for group in dated:
            series.setdefault(group.key[:time] + group.key[time + 1 :], []).append(group)
        if 0 < len(series) <= len(_SERIES) and all(is_year(group.key[time]) for group in dated):
            ordered = {key: series[key] for key in sorted(series, key=in_order)}
            return _over_time(ordered, time, column)
    return _side_by_side(groups, columns)
