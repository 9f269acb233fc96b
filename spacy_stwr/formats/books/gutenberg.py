"""Project Gutenberg's header and footer."""

import re

_LINE_START = r"(?<![^\r\n])[ \t]*"
_START = re.compile(
    rf"{_LINE_START}(?:\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{{0,300}}\*\*\*"
    r"|\*END\*? ?THE SMALL PRINT![^\r\n]*)"
)
_END = re.compile(
    rf"{_LINE_START}(?:\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG"
    r"|End of (?:the |this )?Project Gutenberg|Ende dieses Proje[ck]t Gutenberg)"
)
_PARAGRAPH_END = r"(?:\r\n|\n|\r(?!\n))[ \t]*[\r\n]"
_CREDIT = re.compile(
    r"\s*(?:Produced by|E-?text prepared by|This (?:e-?book|e-?text) was (?:prepared|produced))"
    rf".{{0,1000}}?{_PARAGRAPH_END}",
    re.I | re.S,
)
_FIELD = re.compile(rf"{_LINE_START}(Title|Author): *([^\r\n]+)")


def strip_gutenberg(text: str) -> tuple[str, dict[str, str]]:
    """The book itself, and the title and author that the header names. Other text is kept whole."""
    end = _END.search(text) if "utenberg" in text or "UTENBERG" in text else None
    book = text[: end.start()] if end else text
    start = _START.search(book, 0, 30_000)
    if not start:
        return (book.rstrip() if end else text), {}
    meta = {name.lower(): value.strip() for name, value in _FIELD.findall(book, 0, start.start())}
    position = start.end()
    while credit := _CREDIT.match(book, position):
        position = credit.end()
    return book[position:].strip(), meta
