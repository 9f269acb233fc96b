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

# A browser lays out only the visible blocks, which lets a whole novel open quickly.
BLOCK_CHARACTERS = 6000
# A browser drops some of these, and the page finds offsets by counting a paragraph's characters.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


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
    end: int


class Paragraph(NamedTuple):
    """A range of the text, and the HTML that comes before and after it."""

    extent: Extent
    opening: str
    closing: str


@dataclass
class Block:
    start: int
    end: int
    paragraphs: list[Paragraph] = field(default_factory=list)


def _escape(text: str) -> str:
    return escape(_CONTROLS.sub(" ", text), quote=False)


def _mark_paragraphs(text: str, paragraphs: list[Extent], ranges: Ranges) -> Iterator[str]:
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


def mark_up(text: str, blocks: list[Block], ranges: Ranges) -> list[str]:
    """The HTML inside each of some blocks, which are in text order."""
    extents = [paragraph.extent for block in blocks for paragraph in block.paragraphs]
    marked = _mark_paragraphs(text, extents, ranges)
    return [
        "\n".join(opening + next(marked) + closing for _, opening, closing in block.paragraphs)
        for block in blocks
    ]


def _cut(text: str, cuts: list[int]) -> Iterator[tuple[Extent, bool]]:
    """The paragraphs, split where a section begins inside one."""
    for (start, end), is_close in find_paragraphs(text):
        inner = cuts[bisect_right(cuts, start) : bisect_right(cuts, end - 1)]
        for extent in pairwise([start, *inner, end]):
            yield extent, is_close


def _letters(text: str) -> str:
    """A title in comparable form. A reader may have changed its spacing and punctuation."""
    return "".join(filter(str.isalnum, text)).casefold() or text.strip()


def _tags(heading: Heading, attributes: str = "") -> tuple[str, str]:
    tag = f"h{min(max(heading.level, 1) + 1, 6)}"
    return f'<{tag} id="{heading.anchor}"{attributes}>', f"</{tag}>"


def lay_out(record: Record, *, offset: int = 0) -> tuple[list[Block], list[Heading]]:
    """The text in blocks of paragraphs, and its headings. `offset` is where it begins on the page.

    A section's title is marked as a heading if the text contains it, and is inserted otherwise.
    """
    text, sections = record.text, sorted(record.sections, key=lambda s: (s.start_char, s.level))
    blocks: list[Block] = []
    headings: list[Heading] = []
    numbers: dict[str, int] = {}
    title_left = ""  # What the text has not yet shown of the last title.
    for (start, end), is_close in _cut(text, sorted({section.start_char for section in sections})):
        known = len(headings)
        while len(headings) < len(sections) and sections[len(headings)].start_char < end:
            section = sections[len(headings)]
            numbers[section.kind] = numbers.get(section.kind, 0) + 1
            title = section.title or f"{section.kind} {numbers[section.kind]}"
            anchor = f"section-{offset}-{len(headings) + 1}"
            place = (offset + start, offset + section.end_char)
            headings.append(Heading(anchor, title, section.level, *place))
        begun = headings[known:]
        if not blocks or begun or offset + start - blocks[-1].start > BLOCK_CHARACTERS:
            blocks.append(Block(offset + start, offset + end))
        blocks[-1].end = offset + end
        title_left = _letters(begun[-1].title) if begun else title_left
        letters = _letters(text[start:end]) if title_left else ""
        is_title = bool(letters) and title_left.startswith(letters)
        title_left = title_left.removeprefix(letters) if is_title else ""
        at = f' data-at="{offset + start}"'
        if is_title and begun:
            opening, closing = _tags(begun.pop(), at)
        else:
            style = ' class="subtitle"' if is_title else ' class="close"' if is_close else ""
            opening, closing = f"<p{style}{at}>", "</p>"
        added = "".join(_escape(heading.title).join(_tags(heading)) for heading in begun)
        blocks[-1].paragraphs.append(Paragraph((start, end), added + opening, closing))
    return blocks, headings
