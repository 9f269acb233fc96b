"""Figures of the four types' shares. Each type has a panel of its own, so they print in grey."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from spacy_stwr.analysis.plots.style import MAX_BARS, WIDTH, as_percent, name_panel, shorten
from spacy_stwr.analysis.shares import Count
from spacy_stwr.formats.display.palette import COLOURS
from spacy_stwr.schema import TYPES

# With more documents than fit on a page, the figure shows how their shares are distributed.
MAX_PROFILES = 12


def _shares(counts: Sequence[Count], name: str) -> Any:
    """An unknown share is NaN, which is not drawn."""
    return numpy.array([count.share(name) for count in counts], dtype=float)


def _names(counts: Sequence[Count], limit: int) -> list[str]:
    """The documents' titles if these tell them apart, else their ids."""
    titles = [shorten(count.title or count.document, limit) for count in counts]
    is_distinct = len(set(titles)) == len(titles)
    return titles if is_distinct else [shorten(count.document, limit) for count in counts]


def _largest(counts: Sequence[Count], name: str) -> float:
    return max((count.share(name) or 0 for count in counts), default=0)


def _along_book(counts: Sequence[Count], kind: str | None) -> Figure:
    figure = Figure(figsize=(WIDTH, 5))
    panels = figure.subplots(len(TYPES), sharex=True)
    for panel, name in zip(panels, TYPES, strict=True):
        if kind:
            panel.bar(range(1, len(counts) + 1), _shares(counts, name), color=COLOURS[name])
            panel.set_xlim(0.4, len(counts) + 0.6)
        else:
            edges = [0, *accumulate(count.words for count in counts)]
            panel.stairs(_shares(counts, name), edges, fill=True, color=COLOURS[name])
            panel.set_xlim(0, max(edges[-1], 1))
        name_panel(panel, name, counts)
        as_percent(panel.yaxis, _largest(counts, name), ticks=4)
    panels[-1].xaxis.set_major_locator(
        MaxNLocator(16 if kind else 8, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
    )
    panels[-1].xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    panels[-1].set_xlabel(kind or "words from the beginning")
    figure.supylabel("share of words")
    figure.suptitle(_names(counts[:1], 70)[0])
    return figure


def _along_books(books: Sequence[Sequence[Count]], kind: str) -> Figure:
    figure = Figure(figsize=(WIDTH, 0.7 + 0.75 * len(books)))
    rows = figure.subplots(len(books), len(TYPES), sharex="row", sharey="col")
    everything = [count for counts in books for count in counts]
    names = _names([counts[0] for counts in books], 24)
    for panels, counts, title in zip(rows, books, names, strict=True):
        edges = numpy.arange(len(counts) + 1) + 0.5
        for panel, name in zip(panels, TYPES, strict=True):
            panel.stairs(_shares(counts, name), edges, fill=True, color=COLOURS[name])
            panel.set(xlim=(edges[0], edges[-1]), xticks=sorted({1, len(counts)}))
            panel.tick_params(labelleft=True, labelsize=6.5)
            as_percent(panel.yaxis, _largest(everything, name), ticks=2)
        panels[0].set_ylabel(title, rotation=0, ha="right", va="center")
    for panel, name in zip(rows[0], TYPES, strict=True):
        name_panel(panel, name, everything)
    figure.supxlabel(f"share of words in each {kind}")
    return figure


def _across_books(counts: Sequence[Count]) -> Figure:
    figure = Figure(figsize=(WIDTH, 0.9 + 0.21 * len(counts)))
    panels = figure.subplots(1, len(TYPES), sharey=True)
    for panel, name in zip(panels, TYPES, strict=True):
        panel.barh(range(len(counts)), _shares(counts, name), height=0.7, color=COLOURS[name])
        panel.tick_params(axis="y", length=0)
        name_panel(panel, name, counts)
        as_percent(panel.xaxis, _largest(counts, name), ticks=2)
    panels[0].set_yticks(range(len(counts)), _names(counts, 32))
    panels[0].set_ylim(len(counts) - 0.4, -0.6)
    figure.supxlabel("share of words")
    return figure


def _distribution(counts: Sequence[Count], kind: str) -> Figure:
    figure = Figure(figsize=(WIDTH, 2.2))
    panels = figure.subplots(1, len(TYPES))
    for panel, name in zip(panels, TYPES, strict=True):
        shares = _shares(counts, name)
        as_percent(panel.xaxis, _largest(counts, name), ticks=2)
        panel.hist(shares[~numpy.isnan(shares)], 20, range=panel.get_xlim(), color=COLOURS[name])
        panel.yaxis.set_major_locator(MaxNLocator(4, integer=True))
        name_panel(panel, name, counts)
    panels[0].set_ylabel(f"number of {kind}s")
    figure.supxlabel("share of words")
    return figure


def draw(books: Sequence[Sequence[Count]], kind: str | None) -> Figure:
    """Draw the counts of each book: its sections of `kind`, or else its slices or its total."""
    counts = [count for book in books for count in book]
    if len(books) == 1:
        return _along_book(counts, kind)
    if kind and len(books) <= MAX_PROFILES:
        return _along_books(books, kind)
    if not kind and len(books) <= MAX_BARS:
        return _across_books(counts)
    return _distribution(counts, kind or "document")
