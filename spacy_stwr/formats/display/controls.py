"""Keep the control characters of a text, id or file name away from terminals and figures."""

import re
from io import BytesIO
from typing import Any, BinaryIO

_LINE_END = re.compile(r"\r\n?|\f")
# Terminal control codes, characters that reverse the writing direction, and those that XML forbids.
_CONTROLS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """The text with U+FFFD for each control character. Tabs and line breaks stay."""
    return _CONTROLS.sub("\ufffd", _LINE_END.sub("\n", text))


def escape_controls(message: str) -> str:
    """The message with each control character as a Python escape, so that it can be identified."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], message)


def as_label(text: str) -> str:
    """The printable text on one line."""
    return " ".join(printable(text).split())


class PrintableStream(BytesIO):
    """A stream that replaces control characters. Each write must be whole UTF-8 characters."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def write(self, data: Any) -> int:
        self._stream.write(printable(bytes(data).decode(errors="replace")).encode())
        return len(data)
