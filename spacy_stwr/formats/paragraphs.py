"""Find the paragraphs of a text, to lay it out.

A blank line always ends one. What a single line break means depends on the whole text: its lines
may be wrapped, or be verse, or each be a paragraph.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from spacy_stwr.german.blank_lines import BLANK_LINES
from spacy_stwr.schema import Extent

_LINE = re.compile(r"\S(?:[^\r\n\u2029]*\S)?")
_SENTENCE_END = re.compile(r"(?:[.!?…:–—]|--|[«»“”\"‹›‘])[\s«»“”\"'‹›‘’)\]_*]*\Z")
_FIRST_WORD = re.compile(r"\S*")
# Lines of these widths may be wrapped prose. Shorter lines are kept, because they may be verse.
_MIN_WRAP, _MAX_WRAP = 50, 130


def ends_sentence(line: str) -> bool:
    """Whether a line ends as a paragraph may."""
    return bool(_SENTENCE_END.search(line[-12:]))


class _Break(NamedTuple):
    """Features of a line break. A line is full if it is nearly as long as the longest."""

    is_blank: bool
    is_full: bool
    ends_sentence: bool
    runs_on: bool
    is_meant: bool


def _indent(text: str, start: int) -> int:
    before = text[max(start - 20, 0) : start]
    return len(before) - len(before.rstrip(" \t\xa0"))


def _describe(text: str, line: Extent, following: Extent, width: int, margin: int) -> _Break:
    (start, end), next_start = line, following[0]
    is_end = ends_sentence(text[start:end])
    word = _FIRST_WORD.findall(text, next_start, next_start + 40)[0]
    is_indented = _indent(text, next_start) > margin
    return _Break(
        is_blank=bool(BLANK_LINES.search(text, end, next_start)),
        is_full=width <= _MAX_WRAP and end - start >= 0.7 * width,
        ends_sentence=is_end,
        runs_on=text[next_start].islower() and not is_end,
        is_meant=is_end and (is_indented or end - start + len(word) < 0.9 * width),
    )


def _is_by_line(breaks: list[_Break], is_wrapped: bool) -> bool:
    """Whether single line breaks separate this text's paragraphs."""
    ends = [b for b in breaks if not b.is_blank and not (is_wrapped and b.is_full)]
    sentences = sum(b.ends_sentence for b in ends)
    return sentences > sum(b.is_blank for b in breaks) and sentences >= len(ends) / 2


def find_paragraphs(text: str) -> Iterator[tuple[Extent, bool]]:
    """Yield each paragraph or line of verse, and whether it continues the previous one."""
    lines = [match.span() for match in _LINE.finditer(text)]
    if not lines:
        return
    width = sorted(end - start for start, end in lines)[len(lines) * 19 // 20]
    margin = sorted(_indent(text, start) for start, _ in lines)[len(lines) // 4]
    breaks = [_describe(text, *pair, width, margin) for pair in pairwise(lines)]
    full = [b for b in breaks if b.is_full and not b.is_blank]
    is_wrapped = sum(b.ends_sentence for b in full) < 0.7 * len(full)
    is_by_line = _is_by_line(breaks, is_wrapped)
    first, is_close = lines[0][0], False
    for ((start, end), (following, _)), found in zip(pairwise(lines), breaks, strict=True):
        is_wrap = is_wrapped and found.is_full and not (is_by_line and found.is_meant)
        if found.is_blank or not is_wrap or width < _MIN_WRAP:
            yield (first, end), is_close
            is_own = is_by_line or (end - start > _MAX_WRAP and found.ends_sentence)
            first, is_close = (
                following,
                not found.is_blank and (is_wrap or found.runs_on or not is_own),
            )
    yield (first, lines[-1][1]), is_close


def whole_paragraphs(text: str) -> list[Extent]:
    """The paragraphs, with a stanza as one."""
    paragraphs: list[Extent] = []
    for (start, end), is_close in find_paragraphs(text):
        paragraphs.append((paragraphs.pop()[0] if is_close else start, end))
    return paragraphs
