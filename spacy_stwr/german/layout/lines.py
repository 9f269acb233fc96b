"""The lines of a text, each with what sets it off from the one before."""

import re
from typing import NamedTuple

from spacy_stwr.german.blank_lines import BLANK_LINES

_LINE = re.compile(r"[^\s\ufeff](?:[^\r\n\f\u2029]*\S)?")
_ENDS_SENTENCE = re.compile(r"[.!?…][ )«»“”\"'‘’‹›–—-]*$")
# It begins with a capital or a figure, and has neither a quotation mark nor a final stop.
_TITLE = re.compile(r"[A-ZÄÖÜ\d](?:[^«»„“”\"‚‹›!?]*[\w)])?")
_LONGEST_TITLE = 60


class Line(NamedTuple):
    """A line without white space at its ends. `gap` is the white space before it."""

    start_char: int
    end_char: int
    text: str
    gap: str

    @property
    def begins_page(self) -> bool:
        return "\f" in self.gap

    @property
    def begins_paragraph(self) -> bool:
        return len(self.gap) == self.start_char or bool(BLANK_LINES.search(self.gap))

    @property
    def ends_sentence(self) -> bool:
        return bool(_ENDS_SENTENCE.search(self.text[-8:]))


def looks_like_title(text: str) -> bool:
    return len(text) <= _LONGEST_TITLE and bool(_TITLE.fullmatch(text))


def split_lines(text: str) -> list[Line]:
    """The lines that are not blank."""
    lines, end = [], 0
    for match in _LINE.finditer(text):
        lines.append(Line(*match.span(), match[0], text[end : match.start()]))
        end = match.end()
    return lines
