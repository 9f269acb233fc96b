"""Remove page numbers, running heads, watermarks and footnotes from a page's text."""

import re
from collections import Counter
from dataclasses import dataclass

from spacy_stwr.formats.books.page_breaks import PAGE_NUMBER
from spacy_stwr.formats.books.pdf.lines import Line, Page
from spacy_stwr.formats.books.pdf.typeface import Typeface
from spacy_stwr.german.layout.headings import named_kind

# A line is compared with the lines on this many pages before and after it.
_NEAR = 6
_OUTER_NUMBER = re.compile(r"^\W*(\d{1,4})\b|\b(\d{1,4})\W*$")
_NUMBERS = re.compile(r"[\W\d]+|^[ivxlc]+\b|\b[ivxlc]+$")
_NOTE = re.compile(r"\[?(?:[\d¹²³⁴-⁹⁰]+|[*†]+)[.)\]]?")
_SPEECH_END = tuple('!?«»“”"')


@dataclass
class _Edge:
    """A line at the top or the foot of a page.

    `keys` are what it would have in common with nearby running heads: its words, and the difference
    between its number and the page's index.
    """

    line: Line
    is_apart: bool
    keys: set[str | int]


def _keys(text: str, number: int, *, at_top: bool) -> set[str | int]:
    if named_kind(text):
        return {text}
    if text.endswith(_SPEECH_END):
        return set()
    keys: set[str | int] = {_NUMBERS.sub("", text.lower())}
    # At the foot, words after a number are a note.
    if at_top or PAGE_NUMBER.fullmatch(text):
        keys |= {int(first or last) - number for first, last in _OUTER_NUMBER.findall(text)}
    # At the top, a number that does not count the pages is a chapter's.
    return keys - {""} if at_top and not text.islower() else keys


def _edges(page: Page, number: int, face: Typeface, *, at_top: bool) -> list[_Edge]:
    outermost = (min if at_top else max)((line.baseline for line in page.lines), default=0)
    distances = [abs(line.baseline - outermost) for line in page.lines]
    gap = min((distance for distance in distances if distance > face.size / 2), default=None)
    edges = []
    for line, distance in zip(page.lines, distances, strict=True):
        is_number = bool(PAGE_NUMBER.fullmatch(line.text))
        if distance <= face.size / 2 and (not face.is_large(line) or (is_number and not at_top)):
            is_apart = gap is None or gap > 1.3 * face.leading or face.is_small(line)
            may_repeat = is_number or (page.is_picture if gap is None else is_apart)
            keys = _keys(line.text, number, at_top=at_top) if may_repeat else set()
            edges.append(_Edge(line, is_apart, keys))
    return edges


def _find_margins(pages: list[Page], face: Typeface, *, at_top: bool) -> set[int]:
    """The `id` of each line at a height where most lines of the pages near it repeat."""
    edges = [_edges(page, number, face, at_top=at_top) for number, page in enumerate(pages)]

    def peers(number: int, edge: _Edge) -> list[_Edge]:
        near = edges[max(number - _NEAR, 0) : number] + edges[number + 1 : number + _NEAR + 1]
        return [
            e
            for found in near
            for e in found
            if abs(e.line.baseline - edge.line.baseline) < face.size
        ]

    listed = [(edge, peers(number, edge)) for number, found in enumerate(edges) for edge in found]
    repeated = {id(edge) for edge, near in listed if any(edge.keys & e.keys for e in near)}
    margins = set()
    for edge, near in listed:
        count = sum(id(other) in repeated for other in [edge, *near])
        is_margin = count >= max(2, (len(near) + 1) / 2) and (edge.is_apart or edge.keys)
        if is_margin or (not at_top and edge.is_apart and PAGE_NUMBER.fullmatch(edge.line.text)):
            margins.add(id(edge.line))
    return margins


def remove_margins(pages: list[Page], face: Typeface) -> int:
    """Take page numbers and running heads off the pages, and count their characters."""
    removed = 0
    # Each margin may have two rows.
    for at_top in (True, False, True, False):
        margins = _find_margins(pages, face, at_top=at_top)
        for page in pages:
            removed += sum(len(line.text) for line in page.lines if id(line) in margins)
            page.lines = [line for line in page.lines if id(line) not in margins]
    return removed


def remove_watermarks(pages: list[Page], face: Typeface) -> int:
    """Remove large lines that repeat in one position on most pages. Return their length."""

    def key(line: Line) -> tuple[str, int]:
        return line.text, round(line.baseline)

    counts = Counter(key(line) for page in pages for line in page.lines if face.is_large(line))
    watermarks = {found for found, count in counts.items() if count > max(2, len(pages) / 2)}
    for page in pages:
        page.lines = [line for line in page.lines if key(line) not in watermarks]
    return sum(len(text) * counts[text, baseline] for text, baseline in watermarks)


def remove_notes(pages: list[Page], face: Typeface) -> list[list[str]]:
    """Remove and return the footnotes: small lines below a column that begin with a marker."""
    notes: list[list[str]] = []
    runs_on = False
    for page in pages:
        columns, page.lines = page.columns(), []
        for column in columns:
            end = max((n for n, line in enumerate(column, 1) if not face.is_small(line)), default=0)
            has_notes = 0 < end < len(column) and bool(runs_on or _NOTE.match(column[end].text))
            page.lines += column[:end] if has_notes else column
            runs_on &= has_notes
            for line in column[end:] if has_notes else ():
                if (marker := _NOTE.match(line.text)) and not runs_on:
                    notes.append([f"{marker[0]} {line.text[marker.end() :]}"])
                else:
                    notes[-1].append(line.text)
                runs_on = line.text.endswith(("-", ",")) or line.text[-1].islower()
    return notes
