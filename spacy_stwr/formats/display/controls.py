"""Keep the control characters of a text, id or file name away from terminals and figures."""

import re
from io import BytesIO
from typing import Any, BinaryIO

_LINE_END = re.compile(r"\r\n?|\f")
# A terminal would obey these instead of showing them. The rest turn the direction of writing
# around, or are forbidden in XML.
_CONTROLS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """The text with U+FFFD for each control character. Tabs and line breaks stay."""
    return _CONTROLS.sub("\ufffd", _LINE_END.sub("\n", text))


def escape_controls(message: str) -> str:
    """The message with each control character as Python writes it, to tell one from another."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], message)


def as_label(text: str) -> str:
    """The printable text on one line."""
    return " ".join(printable(text).split())


class PrintableStream(BytesIO):
    """Passes on only what is printable of the UTF-8 that is written to it, in whole characters."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def write(self, data: Any) -> int:
        self._stream.write(printable(bytes(data).decode(errors="replace")).encode())
        return len(data)
