"""Project Gutenberg's headers and footers."""

import re
from typing import NamedTuple

from spacy_stwr.formats.books.flow import trim
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.german.blank_lines import BLANK_LINES

_LINE_START = r"(?<![^\r\n])[ \t]*"
_MARKER = re.compile(
    rf"{_LINE_START}(?:(?P<start>\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{{0,300}}\*\*\*"
    r"|\*END\*? ?THE SMALL PRINT![^\r\n]*)"
    r"|\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG"
    r"|End of (?:the |this )?Project Gutenberg|Ende dieses Proje[ck]t Gutenberg)"
)
_HEADER = re.compile(
    rf"{_LINE_START}\ufeff?(?:The )?Project Gutenberg(?:'s| e-?book| e-?text)", re.I
)
_CREDIT = re.compile(
    r"\s*(?:Produced by|E-?text prepared by|This (?:e-?book|e-?text) was (?:prepared|produced))"
    rf".{{0,1000}}?(?:{BLANK_LINES.pattern})",
    re.I | re.S,
)
_FIELD = re.compile(rf"{_LINE_START}(Title|Author): *([^\r\n]+)")
_NAME = re.compile("Gutenberg|e-?book|e-?text", re.I)
_MAX_HEADER = 30_000
# The licence never runs for this many characters without mentioning Gutenberg or the e-book.
_MAX_NAMELESS = 3_000


class Part(NamedTuple):
    """A book's range in the text of its file, and the title and author that its header names."""

    start: int
    end: int
    meta: dict[str, str]


def _header_start(text: str, start: int, marker: int) -> int:
    """Where the header before a marker begins. The current book begins at `start`."""
    if start == 0 and marker < _MAX_HEADER:
        return 0
    header = _HEADER.search(text, max(start, marker - _MAX_HEADER), marker)
    return header.start() if header else marker


def _find_parts(text: str) -> list[Part]:
    parts: list[Part] = []
    meta: dict[str, str] = {}
    # While a book is open, `position` is its start, and else the start of its footer.
    position, is_open = 0, True
    for marker in _MARKER.finditer(text):
        end = marker.start()
        if is_open:
            end = _header_start(text, position, end) if marker["start"] else end
            parts.append(Part(position, end, meta))
            position = end
        if is_open := bool(marker["start"]):
            fields = _FIELD.findall(text, position, marker.start())
            meta, position = {name.lower(): value.strip() for name, value in fields}, marker.end()
            while credit := _CREDIT.match(text, position):
                position = credit.end()
    return [*parts, Part(position, len(text), meta)] if is_open else parts


def find_books(text: str, file: InputFile) -> list[Part]:
    """Each book without its header and footer. A text that has none is one book, and kept whole."""
    parts = _find_parts(text)
    if parts == [Part(0, len(text), {})]:
        return parts
    books = [
        Part(extent[0] if start else 0, extent[1], meta)
        for start, end, meta in parts
        if (extent := trim(text, start, end))
    ]
    if not books:
        raise file.error("the book has no text apart from Project Gutenberg's header and licence.")
    starts, ends = [0, *(b.end for b in books)], [*(b.start for b in books), len(text)]
    for start, end in zip(starts, ends, strict=True):
        if len(other := max(_NAME.split(text[start:end]), key=len)) > _MAX_NAMELESS:
            file.warn(
                f"{len(other):,} characters are left out with Project Gutenberg's header or "
                f"licence, but may belong to the text: “… {other[-60:]}”. If they do, move them "
                "to a separate file."
            )
    return books


def join_meta(books: list[Part]) -> dict[str, str]:
    """The titles and authors of all books, each once."""
    keys = dict.fromkeys(key for book in books for key in book.meta)
    return {k: "; ".join(dict.fromkeys(b.meta[k] for b in books if k in b.meta)) for k in keys}
