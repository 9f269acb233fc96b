"""Find the page numbers and running heads that interrupt a text from a PDF or a scan."""

import re
from collections import Counter
from collections.abc import Sequence

from spacy_stwr.german.layout.headings import named_kind
from spacy_stwr.german.layout.lines import Line, looks_like_title

_DASHED = re.compile(r"[-–—] ?\d{1,4} ?[-–—]")
_NAMED = re.compile(r"\[\d{1,4}\]|Seite \d{1,4}(?: von \d{1,4})?")
_BARE = re.compile(r"\d{1,4}")
_FIGURES = re.compile(r"^\d+\s+|\s+\d+$")
# A title that appears next to this many page breaks is a running head.
_REPEATED = 3


def _is_page_number(previous: Line | None, line: Line, following: Line | None) -> bool:
    """A bare number after a full stop may as well be a chapter's."""
    if not ((bare := _BARE.fullmatch(line.text)) or _NAMED.fullmatch(line.text)):
        return bool(_DASHED.fullmatch(line.text))
    if line.begins_page or (following and following.begins_page):
        return True
    apart = line.begins_paragraph and (following is None or following.begins_paragraph)
    return apart and not (bare and (previous is None or previous.ends_sentence))


def _strip_page_number(title: str) -> str:
    return title if named_kind(title) else _FIGURES.sub("", title)


def find_furniture(lines: Sequence[Line]) -> set[Line]:
    """The lines that belong to the page, and not to the text."""
    rows = list(zip([None, *lines], lines, [*lines[1:], None], strict=False))
    numbers = {row[1] for row in rows if _is_page_number(*row)}
    heads: dict[Line, bool] = {}
    for previous, line, following in rows:
        is_top = line.begins_page or (
            previous in numbers and bool(previous and previous.begins_page)
        )
        is_beside = previous in numbers or following in numbers
        if (is_top or is_beside) and following and looks_like_title(line.text):
            heads[line] = is_top and following.begins_paragraph and not named_kind(line.text)
    uses = Counter(_strip_page_number(line.text) for line in heads)
    return numbers | {
        line
        for line, is_sure in heads.items()
        if is_sure or uses[_strip_page_number(line.text)] >= _REPEATED
    }
