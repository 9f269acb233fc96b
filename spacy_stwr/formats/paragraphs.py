"""Find the paragraphs of a text, to lay it out."""

import re
from collections.abc import Iterator
from itertools import pairwise

from spacy_stwr.schema import Extent

_LINE = re.compile(r"\S(?:[^\r\n\u2029]*\S)?")
_BREAK = re.compile(r"\r\n?|[\n\u2029]")
_MAX_WRAP = 100


def find_paragraphs(text: str) -> Iterator[tuple[Extent, bool]]:
    """Yield each paragraph, and whether it follows the last with no blank line, as verse does.

    In a hard-wrapped text, a line goes on in the next unless it is much shorter than the rest.
    """
    lines = [match.span() for match in _LINE.finditer(text)]
    if not lines:
        return
    width = sorted(end - start for start, end in lines)[len(lines) * 19 // 20]
    is_wrapped = 50 <= width <= _MAX_WRAP
    breaks = [len(_BREAK.findall(text, a[1], b[0])) for a, b in pairwise(lines)]
    has_blank_lines = any(count > 1 for count in breaks)
    first, is_close = lines[0][0], False
    for (start, end), count, (following, _) in zip(lines, breaks, lines[1:], strict=False):
        if count > 1 or not is_wrapped or end - start < 0.7 * width:
            yield (first, end), is_close
            first, is_close = following, count == 1 and has_blank_lines and end - start < _MAX_WRAP
    yield (first, lines[-1][1]), is_close


def whole_paragraphs(text: str) -> list[Extent]:
    """The paragraphs, with a stanza as one."""
    paragraphs: list[Extent] = []
    for (start, end), is_close in find_paragraphs(text):
        paragraphs.append((paragraphs.pop()[0] if is_close else start, end))
    return paragraphs
