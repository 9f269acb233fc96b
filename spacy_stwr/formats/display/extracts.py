"""The characters' direct speech, and the narration without it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import BinaryIO

from spacy_stwr.formats.paragraphs import whole_paragraphs
from spacy_stwr.schema import DIRECT, Extent, Record, Stretch, find_levels, in_text_order


def find_outer_speeches(record: Record) -> list[Stretch]:
    """The direct stretches of level 1, in text order."""
    stretches = in_text_order(record.stretches or ())
    found = zip(stretches, find_levels(stretch.extent for stretch in stretches), strict=True)
    return [stretch for stretch, level in found if stretch.type == DIRECT and level == 1]


def _direct_extents(record: Record) -> list[Extent]:
    return [stretch.extent for stretch in find_outer_speeches(record)]


def write_direct(records: Iterable[Record], stream: BinaryIO) -> None:
    """Write each direct stretch of level 1 on a line of its own."""
    for record in records:
        lines = (" ".join(record.text[start:end].split()) for start, end in _direct_extents(record))
        stream.write("".join(f"{line}\n" for line in lines).encode())


def _narration(record: Record) -> str:
    # No extent of level 1 lies inside another, so their ends are in order too.
    extents = _direct_extents(record)
    starts, ends = [start for start, _ in extents], [end for _, end in extents]
    paragraphs = []
    for position, last in whole_paragraphs(record.text):
        words = []
        for start, end in extents[bisect_right(ends, position) : bisect_left(starts, last)]:
            words += record.text[position:start].split()
            position = end
        paragraphs.append(" ".join(words + record.text[position:last].split()))
    return "".join(f"{paragraph}\n\n" for paragraph in paragraphs if paragraph)[:-1]


def write_narration(records: Iterable[Record], stream: BinaryIO) -> None:
    """Write the text without its direct stretches of level 1. Frames stay.

    Each paragraph is one line. Blank lines separate paragraphs and documents.
    """
    for index, narration in enumerate(filter(None, map(_narration, records))):
        stream.write((b"\n" if index else b"") + narration.encode())
