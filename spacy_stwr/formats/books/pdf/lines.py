"""The lines of a PDF page, with their positions."""

import math
import re
import unicodedata
from collections.abc import Iterable
from ctypes import c_double
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low
from typing import Any

import pypdfium2.raw as pdfium

from spacy_stwr.formats.books.flow import ASIDE
from spacy_stwr.formats.books.pdf.runs import HYPHEN, UNKNOWN, Position, Run, find_position

_NOTE_MARKER = re.compile(r"(?<!\d)\d{1,3}\)?(?!\d)")
_NO_CHARACTER = re.compile("[\x00-\x03\x05-\x08\x0e-\x1b\ufffe\uffff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# Old versions of TeX set the dots and the vowel apart.
_UMLAUT = re.compile("¨ ?([aouAOU])")


@dataclass(slots=True)
class Line:
    """`left` and `right` increase in reading direction and `baseline` downwards, in points."""

    text: str
    left: float
    right: float
    baseline: float
    size: float


@dataclass
class Page:
    """`is_picture` is true for a page with an image and hardly any text.

    `across` counts the characters that run in another direction than the lines and are left out.
    """

    lines: list[Line]
    is_picture: bool
    across: int

    def columns(self) -> list[list[Line]]:
        """The lines, split into columns wherever the text jumps back up the page."""
        pairs = enumerate(pairwise(self.lines), 1)
        tops = [index for index, (last, line) in pairs if line.baseline < last.baseline - last.size]
        edges = [0, *tops, len(self.lines)] if self.lines else []
        return [self.lines[start:end] for start, end in pairwise(edges)]


def _is_raised(characters: Any, index: int) -> bool:
    """Whether a character is a superscript: well above the baseline of the one before it."""
    before = find_position(characters, index - 1)
    left, right, bottom, top = c_double(), c_double(), c_double(), c_double()
    pdfium.FPDFText_GetCharBox(characters, index, left, right, bottom, top)
    cos, sin = math.cos(before.angle), math.sin(before.angle)
    foot = max(x.value * sin - y.value * cos for x in (left, right) for y in (bottom, top))
    return before.baseline - foot > 0.2 * before.size


def _clean_text(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _NO_CHARACTER.sub(UNKNOWN, text.replace(HYPHEN, "-"))
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return _UMLAUT.sub(lambda found: unicodedata.normalize("NFC", found[1] + "\u0308"), text)


def _read_line(characters: Any, run: Run) -> Line:
    start, text = run.start, run.text
    visible = [start + index for index, letter in enumerate(text) if not letter.isspace()]
    positions = [find_position(characters, visible[(len(visible) - 1) * n // 4]) for n in range(5)]
    usual = Position(*map(median_low, zip(*positions, strict=True)))

    def without_marker(marker: re.Match[str]) -> str:
        is_marker = marker.start() and _is_raised(characters, start + marker.start())
        return ASIDE if is_marker else marker[0]

    text = _clean_text(_NOTE_MARKER.sub(without_marker, text.replace(ASIDE, UNKNOWN)))
    return Line(
        text, positions[0].left, positions[-1].left + usual.size / 2, usual.baseline, usual.size
    )


def _join(last: Line, line: Line) -> Line | None:
    """Rejoin two lines that PDFium has split at a drop cap or a note marker, or return None."""
    if line.left < last.right - last.size:
        return None
    if len(last.text) <= 3 and last.text[-1].isupper() and last.size > 1.6 * line.size:
        return Line(last.text + line.text, last.left, line.right, line.baseline, line.size)
    if line.left > last.right + 2 * max(last.size, line.size):
        return None
    if 0.15 < (last.baseline - line.baseline) / last.size < 0.7 and _NOTE_MARKER.fullmatch(
        line.text
    ):
        return Line(last.text + ASIDE, last.left, line.right, last.baseline, last.size)
    if abs(line.baseline - last.baseline) > 0.7 * max(last.size, line.size):
        return None
    main, space = max(last, line, key=lambda part: len(part.text)), " " * line.text[0].isalnum()
    return Line(last.text + space + line.text, last.left, line.right, main.baseline, main.size)


def read_lines(characters: Any, runs: Iterable[Run]) -> list[Line]:
    """The lines that runs of text make, in the order of the runs."""
    lines: list[Line] = []
    for run in runs:
        line = _read_line(characters, run)
        if lines and (joined := _join(lines[-1], line)):
            lines[-1] = joined
        else:
            lines.append(line)
    return lines
