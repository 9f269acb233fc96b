"""Put columns in the order of reading, where a file stores them row by row."""

from bisect import bisect_right
from collections import Counter
from itertools import groupby, pairwise

from spacy_stwr.formats.books.pdf.runs import Run

# Shorter runs are the cells of a table, or the names of speakers.
_MIN_CHARACTERS = 20
_MIN_ROWS = 3


def _crosses(run: Run, gutter: float) -> bool:
    return run.first.left < gutter <= run.last.left


def _find_gutters(runs: list[Run]) -> list[float]:
    """The x positions of the gaps between columns whose lines alternate in the file."""
    starts = Counter(
        round(right.first.left - right.first.size / 4)
        for left, right in pairwise(runs)
        if min(len(left.text), len(right.text)) >= _MIN_CHARACTERS
        and left.last.left < right.first.left
        and abs(left.last.baseline - right.first.baseline) < 1.5 * right.first.size
    )
    # Wide spaces in justified text may line up by chance, but most lines then run across them.
    return sorted(
        start
        for start, rows in starts.items()
        if rows >= _MIN_ROWS and rows > sum(_crosses(run, start) for run in runs) / 2
    )


def in_columns(runs: list[Run]) -> list[Run]:
    """The runs, column by column. One that spans them, such as a heading, keeps its place."""
    gutters = _find_gutters(runs)
    ordered: list[Run] = []
    for spans, group in groupby(runs, lambda run: any(_crosses(run, at) for at in gutters)):
        ordered += sorted(
            group, key=lambda run: 0 if spans else bisect_right(gutters, run.first.left)
        )
    return ordered
