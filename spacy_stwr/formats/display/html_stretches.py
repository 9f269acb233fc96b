"""Stretches for the HTML page: elements in the text, and values for its script."""

from collections.abc import Iterable
from html import escape
from typing import Any

from spacy_stwr.arrays import Ints
from spacy_stwr.fields import Kind
from spacy_stwr.formats.display.html_text import Ranges
from spacy_stwr.schema import FIELDS, Extent, Stretch, find_levels

# A stretch's values go to the script as a list, which is a third the size of an object.
COLUMNS = ("start", "end", "types", "media", "level", "words", "manual", *(f.name for f in FIELDS))
_LINKS = [field.name for field in FIELDS if field.kind is Kind.LINKS]


def list_levels(stretches: list[Stretch]) -> list[int]:
    return find_levels((stretch.start_char, stretch.end_char) for stretch in stretches)


def list_mentions(stretch: Stretch) -> list[Extent]:
    """The other ranges that the page highlights with a stretch."""
    return [extent for role in _LINKS for extent in stretch.links(role)]


def _name(extent: Extent, offset: int) -> str:
    return f"{offset + extent[0]}-{offset + extent[1]}"


def to_values(
    stretch: Stretch, level: int, word_starts: Ints | None, *, offset: int = 0
) -> list[Any]:
    """A value for each of COLUMNS. Offsets are those of the page, on which the text is shifted."""
    start, end = stretch.start_char, stretch.end_char
    first, last = (0, 0) if word_starts is None else word_starts.searchsorted((start, end)).tolist()
    values = [offset + start, offset + end, stretch.types, stretch.media, level, last - first]
    values.append(stretch.manual)
    for field in FIELDS:
        value = getattr(stretch, field.name)
        values.append([_name(e, offset) for e in value] if field.kind is Kind.LINKS else value)
    return values


def _find_depths(levels: list[int]) -> list[int]:
    """For stretches in text order, how many levels lie inside each."""
    depths = [0] * len(levels)
    around: list[int] = []
    for index, level in enumerate(levels):
        while around and levels[around[-1]] >= level:
            around.pop()
        for outer in around:
            depths[outer] = max(depths[outer], level - levels[outer])
        around.append(index)
    return depths


def to_ranges(numbered: Iterable[tuple[int, Stretch, int]], *, offset: int = 0) -> Ranges:
    """The marks for stretches in text order, each with its number on the page and its level."""
    numbered, ranges = list(numbered), Ranges()
    depths = _find_depths([level for _, _, level in numbered])
    for (number, stretch, _), depth in zip(numbered, depths, strict=True):
        classes = stretch.type + (f" around{min(depth, 3)}" if depth else "")
        attributes = f'class="{escape(classes)}" data-s="{number}"'
        first = f' id="s{number}" tabindex="-1"'
        ranges.add((stretch.start_char, stretch.end_char), attributes, first=first)
    for extent in dict.fromkeys(e for _, stretch, _ in numbered for e in list_mentions(stretch)):
        ranges.add(extent, f'data-m="{_name(extent, offset)}"')
    return ranges
