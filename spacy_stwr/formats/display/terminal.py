"""The text with its stretches in brackets, for reading in a terminal."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO

from spacy_stwr.formats.display.palette import TERMINAL_COLOURS
from spacy_stwr.formats.nesting import nest
from spacy_stwr.schema import SPEECH, Record, Stretch, in_text_order

_RESET = "\x1b[0m"
# A terminal would obey these instead of showing them.
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]")
_LINE_END = re.compile(r"\r\n?")


def _for_terminal(text: str) -> str:
    return _CONTROLS.sub("\ufffd", _LINE_END.sub("\n", text))


def _label(stretch: Stretch) -> str:
    return stretch.type if stretch.medium in (None, SPEECH) else f"{stretch.type}/{stretch.medium}"


def _marked(record: Record, *, coloured: bool) -> Iterator[str]:
    stretches = in_text_order(record.stretches or ())
    styles, position = [_RESET], 0
    for mark in nest([(stretch.start_char, stretch.end_char) for stretch in stretches]):
        yield record.text[position : mark.position]
        position, stretch = mark.position, stretches[mark.number]
        bracket = f"[{_label(stretch)} " if mark.opens else "]"
        style = f"\x1b[0;38;5;{TERMINAL_COLOURS[stretch.type]}m"
        styles = [*styles, style] if mark.opens else styles[:-1]
        yield f"{style}\x1b[1m{bracket}{styles[-1]}" if coloured else bracket
    yield record.text[position:]


def write_text(records: Iterable[Record], stream: BinaryIO) -> None:
    """Write `[type …]` around each stretch, with the medium after a slash unless it is speech.

    A terminal also gets colours, unless NO_COLOR is set. Several documents get a heading each.
    """
    is_terminal = stream.isatty()
    coloured = is_terminal and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
    shown = _for_terminal if is_terminal else str
    records = iter(records)
    first = list(islice(records, 2))
    for number, record in enumerate(chain(first, records)):
        if len(first) > 1:
            stream.write(b"\n" * (number > 0) + shown(f"==> {record.id} <==\n").encode())
        # Text and marks take turns.
        parts = enumerate(_marked(record, coloured=coloured))
        text = "".join(part if index % 2 else shown(part) for index, part in parts)
        stream.write(text.encode() + b"\n" * (not text.endswith("\n")))
