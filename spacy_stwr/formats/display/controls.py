"""Keep the control characters of a text, id or file name away from terminals and figures."""

import re

_LINE_END = re.compile(r"\r\n?|\f")
# A terminal would obey these instead of showing them. The rest turn the direction of writing
# around, or are forbidden in XML.
_CONTROLS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """The text with U+FFFD for each control character. Tabs and line breaks stay."""
    return _CONTROLS.sub("\ufffd", _LINE_END.sub("\n", text))


def as_label(text: str) -> str:
    """The printable text on one line."""
    return " ".join(printable(text).split())
