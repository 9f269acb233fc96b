"""The one rule for blank lines, which part paragraphs."""

import re

LINE_END = r"(?:\r\n|\n|\r(?!\n))"
# From the end of a line to the end of the lines after it that hold only white space.
BLANK_LINES = re.compile(rf"{LINE_END}(?:[^\S\r\n]*+{LINE_END})+|\u2029")


def split_paragraphs(text: str) -> list[str]:
    """The parts between blank lines, without white space around them. None is empty."""
    return [paragraph for part in BLANK_LINES.split(text) if (paragraph := part.strip())]


def ends_in_blank_line(text: str) -> bool:
    """Whether what follows this text begins a paragraph."""
    return bool(BLANK_LINES.search(text, len(text.rstrip())))
