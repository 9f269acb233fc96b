"""The characters' direct speech, and the narration without it."""

import re
from collections.abc import Iterable
from typing import BinaryIO

from spacy_stwr.schema import DIRECT, Extent, Record, find_levels, in_text_order

_BLANK_LINE = re.compile(r"(?:\r\n|\n|\r(?!\n))[^\S\r\n]*[\r\n]")


def _direct_extents(record: Record) -> list[Extent]:
    stretches = in_text_order(record.stretches or ())
    extents = [(stretch.start_char, stretch.end_char) for stretch in stretches]
    found = zip(stretches, extents, find_levels(extents), strict=True)
    return [extent for stretch, extent, level in found if stretch.type == DIRECT and level == 1]


def write_direct(records: Iterable[Record], stream: BinaryIO) -> None:
    """Write each direct stretch of level 1 on a line of its own."""
    for record in records:
        lines = (" ".join(record.text[start:end].split()) for start, end in _direct_extents(record))
        stream.write("".join(f"{line}\n" for line in lines).encode())


def _narration(record: Record) -> str:
    parts, position = [], 0
    for start, end in _direct_extents(record):
        parts.append(record.text[position:start])
        position = max(position, end)
    # The mark keeps a line that held only speech from looking like a paragraph's end.
    marked = "\0".join([*parts, record.text[position:]])
    paragraphs = (" ".join(part.replace("\0", " ").split()) for part in _BLANK_LINE.split(marked))
    return "".join(f"{paragraph}\n\n" for paragraph in paragraphs if paragraph)[:-1]


def write_narration(records: Iterable[Record], stream: BinaryIO) -> None:
    """Write the text without its direct stretches of level 1. Frames stay.

    Each paragraph is one line, and blank lines part paragraphs and documents.
    """
    for index, narration in enumerate(filter(None, map(_narration, records))):
        stream.write((b"\n" if index else b"") + narration.encode())
