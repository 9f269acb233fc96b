"""The runs of text that a page shows: its lines as PDFium finds them, split at wide gaps."""

import math
import re
from collections.abc import Iterator
from ctypes import c_double
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

UNKNOWN = "\ufffd"
# PDFium has this for a hyphen at a line's end, and no line break after it.
HYPHEN = "\x02"
_LINE = re.compile(rf"\S(?:[^\r\n{HYPHEN}]*[^\s{HYPHEN}])?{HYPHEN}?")
_SPACE = re.compile(r"\s+")
# From the start of a word's last letter to the next word, in units of the font's size.
_WIDE_GAP = 1.2


class Position(NamedTuple):
    left: float
    baseline: float
    size: float
    angle: float


class Run(NamedTuple):
    """`start` is PDFium's index of the first character, and `line` the number of its line."""

    text: str
    start: int
    line: int
    first: Position
    last: Position


def _origin(characters: Any, index: int) -> tuple[float, float]:
    x, y = c_double(), c_double()
    pdfium.FPDFText_GetCharOrigin(characters, index, x, y)
    return x.value, y.value


def find_position(characters: Any, index: int) -> Position:
    """A character's position, independent of the page's rotation and the font's scaling."""
    (x, y), matrix = _origin(characters, index), pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(characters, index, matrix)
    angle = math.atan2(matrix.b, matrix.a)
    cos, sin = math.cos(angle), math.sin(angle)
    size = abs(pdfium.FPDFText_GetFontSize(characters, index) * (matrix.d * cos - matrix.c * sin))
    left, baseline = x * cos + y * sin, x * sin - y * cos
    return Position(left, baseline, max(size, 1), angle)


def _split(characters: Any, line: re.Match[str]) -> Iterator[tuple[int, int]]:
    start = line.start()
    widest = _WIDE_GAP * min(find_position(characters, at).size for at in (start, line.end() - 1))
    for space in _SPACE.finditer(line.string, start, line.end()):
        before, after = _origin(characters, space.start() - 1), _origin(characters, space.end())
        if math.dist(before, after) > widest:
            yield start, space.start()
            start = space.end()
    yield start, line.end()


def find_runs(layer: Any, box: tuple[float, float, float, float]) -> Iterator[Run]:
    """The runs that begin or end inside a page's box, in the order in which the file has them."""
    characters, (left, bottom, right, top) = layer.raw, box
    # Reading character by character keeps our indexes equal to PDFium's.
    codes = (pdfium.FPDFText_GetUnicode(characters, i) for i in range(layer.count_chars()))
    text = "".join(chr(code) if code < 0x110000 else UNKNOWN for code in codes)
    for number, line in enumerate(_LINE.finditer(text)):
        for start, end in _split(characters, line):
            origins = (_origin(characters, index) for index in (start, end - 1))
            if any(left <= x < right and bottom <= y <= top for x, y in origins):
                positions = find_position(characters, start), find_position(characters, end - 1)
                yield Run(text[start:end], start, number, *positions)


def rejoin(runs: list[Run]) -> list[Run]:
    """Join the runs that follow each other, as they did in one of PDFium's lines."""
    joined = runs[:1]
    for before, run in pairwise(runs):
        gap = run.start - before.start - len(before.text)
        # PDFium may put a watermark on the line that it covers.
        is_watermark = max(sizes := (before.last.size, run.first.size)) > 2 * min(sizes)
        if run.line == before.line and 0 < gap <= 2 and not is_watermark:
            joined[-1] = joined[-1]._replace(
                text=joined[-1].text + " " * gap + run.text, last=run.last
            )
        else:
            joined.append(run)
    return joined
