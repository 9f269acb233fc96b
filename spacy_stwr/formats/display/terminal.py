"""The text with its stretches in brackets, for reading in a terminal."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO

from spacy_stwr.formats.display.controls import as_label, printable
from spacy_stwr.formats.display.palette import TERMINAL_COLOURS
from spacy_stwr.formats.nesting import nest
from spacy_stwr.schema import SPEECH, Record, Stretch, in_text_order

_RESET = "\x1b[0m"


def _label(stretch: Stretch, names: dict[str, str] | None) -> str:
    label = stretch.type if stretch.medium in (None, SPEECH) else f"{stretch.type}/{stretch.medium}"
    return f"{label} {as_label(who)}:" if names and (who := who_to_whom(stretch, names)) else label


def who_to_whom(stretch: Stretch, names: dict[str, str]) -> str:
    """Such as "Effi → Innstetten", from the names of the cast's ids. Empty without a character."""
    sides = (", ".join(names[id] for id in ids) for ids in (stretch.characters, stretch.addressees))
    return " → ".join(filter(None, sides)) if stretch.characters else ""


def _marked(record: Record, *, coloured: bool, named: bool) -> Iterator[str]:
    names = {character.id: character.name for character in record.cast or ()} if named else None
    stretches = in_text_order(record.stretches or ())
    styles, position = [_RESET], 0
    for mark in nest([(stretch.start_char, stretch.end_char) for stretch in stretches]):
        yield record.text[position : mark.position]
        position, stretch = mark.position, stretches[mark.number]
        bracket = f"[{_label(stretch, names)} " if mark.opens else "]"
        style = f"\x1b[0;38;5;{TERMINAL_COLOURS[stretch.type]}m"
        styles = [*styles, style] if mark.opens else styles[:-1]
        yield f"{style}\x1b[1m{bracket}{styles[-1]}" if coloured else bracket
    yield record.text[position:]


def write_text(records: Iterable[Record], stream: BinaryIO) -> None:
    """Write `[type …]` around each stretch, with the medium after a slash unless it is speech.

    A terminal also gets the characters' names, and colours unless NO_COLOR is set. Several
    documents get a heading each.
    """
    is_terminal = stream.isatty()
    coloured = is_terminal and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
    shown = printable if is_terminal else str
    records = iter(records)
    first = list(islice(records, 2))
    for number, record in enumerate(chain(first, records)):
        if len(first) > 1:
            stream.write(b"\n" * (number > 0) + shown(f"==> {record.id} <==\n").encode())
        # Text and brackets alternate.
        parts = enumerate(_marked(record, coloured=coloured, named=is_terminal))
        text = "".join(part if index % 2 else shown(part) for index, part in parts)
        stream.write(text.encode() + b"\n" * (not text.endswith("\n")))
