"""A record's text as HTML paragraphs and headings, with ranges of it in <span> elements."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from itertools import pairwise
from typing import NamedTuple

from spacy_stwr.formats.nesting import nest
from spacy_stwr.formats.paragraphs import find_paragraphs
from spacy_stwr.schema import Extent, Record

# A browser lays out only the blocks that are in sight. That is what lets a novel open at once.
BLOCK_CHARACTERS = 6000
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


@dataclass
class Ranges:
    """Ranges of the text, each with the attributes of all its elements and of its first."""

    extents: list[Extent] = field(default_factory=list)
    attributes: list[str] = field(default_factory=list)
    first: dict[int, str] = field(default_factory=dict)

    def add(self, extent: Extent, attributes: str, *, first: str = "") -> None:
        self.first[len(self.extents)] = first
        self.extents.append(extent)
        self.attributes.append(attributes)

    def open(self, number: int) -> str:
        return f"<span {self.attributes[number]}{self.first.pop(number, '')}>"


class Heading(NamedTuple):
    anchor: str
    title: str
    level: int
    start: int


@dataclass
class Block:
    start: int
    end: int
    parts: list[str] = field(default_factory=list)


def _escape(text: str) -> str:
    return escape(_CONTROLS.sub(" ", text), quote=False)


def _mark_up(text: str, paragraphs: list[Extent], ranges: Ranges) -> Iterator[str]:
    """Each paragraph's HTML. A range that runs on is closed, and opened again in the next."""
    ends = [end for _, end in paragraphs]
    inside: list[list[tuple[Extent, int]]] = [[] for _ in paragraphs]
    for number, (start, end) in enumerate(ranges.extents):
        index = bisect_right(ends, start)
        while index < len(paragraphs) and paragraphs[index][0] < end:
            inside[index].append(
                ((max(start, paragraphs[index][0]), min(end, ends[index])), number)
            )
            index += 1
    for (position, end), pieces in zip(paragraphs, inside, strict=True):
        parts = []
        for mark in nest([extent for extent, _ in pieces]):
            parts.append(_escape(text[position : mark.position]))
            parts.append(ranges.open(pieces[mark.number][1]) if mark.opens else "</span>")
            position = mark.position
        yield "".join(parts) + _escape(text[position:end])


def _cut(text: str, cuts: list[int]) -> Iterator[tuple[Extent, bool]]:
    """The paragraphs, parted where a section begins inside one."""
    for (start, end), is_close in find_paragraphs(text):
        inner = cuts[bisect_right(cuts, start) : bisect_right(cuts, end - 1)]
        for extent in pairwise([start, *inner, end]):
            yield extent, is_close


def _letters(text: str) -> str:
    """What is compared of a title: a reader may have changed its spacing and punctuation."""
    return "".join(filter(str.isalnum, text)).casefold() or text.strip()


def lay_out(record: Record, ranges: Ranges, *, offset: int) -> tuple[list[Block], list[Heading]]:
    """The text in blocks of HTML, and its headings. `offset` is where it begins on the page.

    A section's title is set where the text has it, and added where the text does not.
    """
    text, sections = record.text, sorted(record.sections, key=lambda s: (s.start_char, s.level))
    paragraphs = list(_cut(text, sorted({section.start_char for section in sections})))
    marked = _mark_up(text, [extent for extent, _ in paragraphs], ranges)
    blocks: list[Block] = []
    headings: list[Heading] = []
    numbers: dict[str, int] = {}
    title_left = ""  # What the text has not yet shown of the last title.
    for ((start, end), is_close), content in zip(paragraphs, marked, strict=True):
        known = len(headings)
        while len(headings) < len(sections) and sections[len(headings)].start_char < end:
            section = sections[len(headings)]
            numbers[section.kind] = numbers.get(section.kind, 0) + 1
            title = section.title or f"{section.kind} {numbers[section.kind]}"
            anchor = f"section-{offset}-{len(headings) + 1}"
            headings.append(Heading(anchor, title, section.level, offset + start))
        begun = headings[known:]
        if not blocks or begun or offset + start - blocks[-1].start > BLOCK_CHARACTERS:
            blocks.append(Block(offset + start, offset + end))
        parts, blocks[-1].end = blocks[-1].parts, offset + end
        title_left = _letters(begun[-1].title) if begun else title_left
        letters = _letters(text[start:end]) if title_left else ""
        is_title = bool(letters) and title_left.startswith(letters)
        title_left = title_left.removeprefix(letters) if is_title else ""
        for heading in begun:
            shown = content if is_title and heading is begun[-1] else _escape(heading.title)
            tag = f"h{min(max(heading.level, 1) + 1, 6)}"
            parts.append(f'<{tag} id="{heading.anchor}">{shown}</{tag}>')
        if not (is_title and begun):
            style = ' class="subtitle"' if is_title else ' class="close"' if is_close else ""
            parts.append(f"<p{style}>{content}</p>")
    return blocks, headings
