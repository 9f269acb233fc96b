"""Decide for each line whether it is only wrapped, or ends a verse or a paragraph."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from spacy_stwr.formats.books.flow import ASIDE, LINE, PARAGRAPH, VERSE
from spacy_stwr.formats.books.pdf.lines import Line, Page
from spacy_stwr.formats.books.pdf.typeface import Typeface
from spacy_stwr.formats.paragraphs import ends_sentence
from spacy_stwr.german.layout.headings import named_kind

_NEXT_SPEECH = re.compile(r"[.!?…–—] ?[«»“”\"]\n[»«„“\"]")
_HYPHENATED = re.compile(r"\w[-‐¬⸗\xad]$")


@dataclass(frozen=True, slots=True)
class _PlacedLine:
    """A line, with the space that it leaves at either side of its column."""

    line: Line
    indent: float
    room: float
    is_first: bool


def _place_lines(column: list[Line], face: Typeface) -> Iterator[_PlacedLine]:
    left, right = min(line.left for line in column), max(line.right for line in column)
    if sum(line.right > right - 1.5 * face.size for line in column) < 3:
        # The longest lines may be a heading over several columns.
        right = max([left + face.width, *sorted(line.right for line in column)[:-2]])
    for index, line in enumerate(column):
        yield _PlacedLine(line, line.left - left, right - line.right, index == 0)


@dataclass(frozen=True, slots=True)
class _Break:
    """Features of a line break. A line is short if the next word would have fitted on it."""

    ends_sentence: bool
    continues: bool
    is_next_speech: bool
    is_short: bool
    is_very_short: bool
    has_indent: bool
    has_gap: bool
    borders_heading: bool
    changes_column: bool

    def mark(self, shows_paragraphs: bool) -> str:
        """`shows_paragraphs` says that the book's paragraphs have an indent or a gap."""
        if self.continues:
            return VERSE if self.is_very_short and not self.changes_column else LINE
        if self.has_gap or (self.has_indent and self.ends_sentence):
            return PARAGRAPH
        if self.borders_heading and (self.is_short or self.ends_sentence):
            return PARAGRAPH
        may_end = self.is_next_speech or (self.is_short and self.ends_sentence)
        if may_end and (self.changes_column or not shows_paragraphs):
            return PARAGRAPH
        return VERSE if self.is_very_short else LINE


def _is_heading(line: Line, face: Typeface) -> bool:
    return face.is_large(line) or bool(named_kind(line.text))


def _describe(before: _PlacedLine, after: _PlacedLine, face: Typeface) -> _Break:
    last, line = before.line, after.line
    text = last.text.rstrip(ASIDE)
    letter = (line.right - line.left) / len(line.text)
    word = 1.2 * letter * (len(line.text.partition(" ")[0]) + 2)
    is_hyphenated, is_end = bool(_HYPHENATED.search(text)), ends_sentence(text)
    is_short = before.room > word and not is_hyphenated
    is_next_speech = bool(_NEXT_SPEECH.search(f"{text[-3:]}\n{line.text[0]}"))
    # Several indented lines are a quotation, or stand beside an initial.
    is_deeper = after.indent > before.indent + 0.6 * face.size
    is_new_indent = is_short or is_next_speech or is_deeper or after.is_first
    leading = face.leading * max(min(last.size, line.size) / face.size, 1)
    return _Break(
        ends_sentence=is_end,
        continues=is_hyphenated or (line.text[0].islower() and not is_end),
        is_next_speech=is_next_speech,
        is_short=is_short,
        is_very_short=is_short and before.room > (last.right - last.left) / 2,
        has_indent=after.indent > 0.6 * face.size and is_new_indent,
        has_gap=not after.is_first and line.baseline - last.baseline > 1.2 * leading,
        borders_heading=_is_heading(last, face) != _is_heading(line, face),
        changes_column=after.is_first,
    )


def find_breaks(pages: list[Page], face: Typeface) -> Iterator[tuple[Line, str]]:
    """Each line, with the mark of the Flow that follows it."""
    lines = [
        line for page in pages for column in page.columns() for line in _place_lines(column, face)
    ]
    breaks = [_describe(before, after, face) for before, after in pairwise(lines)]
    ends = [b for b in breaks if b.is_short and b.ends_sentence and not b.changes_column]
    shows_paragraphs = sum(b.has_gap or b.has_indent for b in ends) > len(ends) / 2
    marks = [*(found.mark(shows_paragraphs) for found in breaks), PARAGRAPH]
    return zip((placed.line for placed in lines), marks, strict=False)
