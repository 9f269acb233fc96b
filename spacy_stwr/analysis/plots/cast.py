"""Who speaks how much, and where in a book."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from spacy_stwr.analysis.plots.style import GREY, MAX_BARS, WIDTH, as_percent, shorten
from spacy_stwr.analysis.speakers import SectionCount
from spacy_stwr.formats.display.palette import CHARACTER_COLOURS, COLOURS, OTHERS_COLOUR
from spacy_stwr.schema import DIRECT

MAX_CHARACTERS = 20


def _name_types(types: Collection[str], media: Collection[str]) -> str:
    names = " and ".join(name.replace("_", " ") for name in types)
    return f"{names} {' and '.join(media) or 'speech'}"


def _name_rows(panel: Any, names: Sequence[str]) -> None:
    panel.set_yticks(range(len(names)), [shorten(name, 32) for name in names])
    panel.set_ylim(max(len(names), 1) - 0.4, -0.6)
    panel.tick_params(axis="y", length=0)
    if not names:
        panel.text(0.5, 0.5, "nobody speaks", ha="center", va="center", transform=panel.transAxes)


def draw_speakers(
    shares: Sequence[tuple[str, float]],
    title: str,
    types: Collection[str],
    media: Collection[str] = (),
) -> Figure:
    """A bar for each name and its share, as far as they fit on a page."""
    shown = shares[:MAX_BARS]
    figure = Figure(figsize=(WIDTH, 1.1 + 0.19 * len(shown)))
    panel, values = figure.subplots(), [share for _, share in shown]
    bars = panel.barh(range(len(shown)), values, height=0.7, color=COLOURS[DIRECT])
    panel.bar_label(bars, [f"{share:.1%}" for share in values], padding=3, fontsize=7, color=GREY)
    _name_rows(panel, [name for name, _ in shown])
    as_percent(panel.xaxis, min(1.08 * max(values, default=0), 1), ticks=6)
    cut = f" (the first {len(shown)} of {len(shares):,})" * (len(shown) < len(shares))
    figure.supxlabel(f"share of the words of {_name_types(types, media)}{cut}", wrap=True)
    figure.suptitle(shorten(title, 70))
    return figure


def draw_speakers_by_section(
    sections: Sequence[SectionCount],
    kind: str,
    title: str,
    types: Collection[str],
    media: Collection[str] = (),
) -> Figure:
    """A row for each of the main characters, with a circle for their words in each section."""
    words = [{count.character: count.words for count in section.characters} for section in sections]
    totals = sum(map(Counter, words), Counter())
    main = [character for character, _ in totals.most_common(MAX_CHARACTERS)]
    table = [[section.get(character, 0) for section in words] for character in main]
    names = [character.name for character in main]
    if rest := totals.keys() - set(main):
        table.append([sum(section.get(character, 0) for character in rest) for section in words])
        names.append(f"{len(rest)} more")
    colours = [*CHARACTER_COLOURS, *[OTHERS_COLOUR] * len(names)][: len(names)]
    figure = Figure(figsize=(WIDTH, 1.3 + 0.22 * len(names)))
    panel, beside = figure.subplots(1, 2, sharey=True, width_ratios=[7, 1])
    largest = max(map(max, table), default=1)
    area = min(14, 1.3 * 330 / len(sections)) ** 2 / largest  # In square points, for each word.
    for place, (row, colour) in enumerate(zip(table, colours, strict=True)):
        spoken = numpy.flatnonzero(row)
        panel.axhline(place, color="0.9", lw=0.5, zorder=0)
        sizes = numpy.array(row)[spoken] * area
        panel.scatter(spoken + 1, [place] * len(spoken), sizes, colour, lw=0, clip_on=False)
    _name_rows(panel, names)
    panel.set(xlim=(0.3, len(sections) + 0.7), xlabel=shorten(kind, 30))
    panel.xaxis.set_major_locator(MaxNLocator(18, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    panel.spines["left"].set_visible(False)
    whole = max(sum(section.words for section in sections), 1)
    shares = [sum(row) / whole for row in table]
    bars = beside.barh(range(len(names)), shares, height=0.6, color=colours)
    beside.bar_label(bars, [f"{share:.1%}" for share in shares], padding=2, fontsize=7, color=GREY)
    beside.set_xlim(0, 1.6 * max(shares, default=1))
    beside.axis("off")
    figure.suptitle(shorten(title, 70))
    counted = _name_types(types, media)
    note = f"A circle's area shows the words of {counted}; the largest has {largest:,}."
    figure.supxlabel(note if table else "", color=GREY, wrap=True)
    return figure
