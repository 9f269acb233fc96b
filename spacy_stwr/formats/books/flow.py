"""Turn the text and the breaks of a structured file into running text.

A reader appends a file's characters to a Flow unchanged, and its breaks as control characters. The
Layout is the final text, with single spaces, a blank line between paragraphs and no hyphenation. It
maps offsets between the Flow and the text.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from spacy_stwr.formats.books.page_breaks import ACCENTS, Vocabulary
from spacy_stwr.german.blank_lines import BLANK_LINES
from spacy_stwr.schema import Extent

# Markers for breaks. These characters cannot occur in XML.
PARAGRAPH = "\x01"
VERSE = "\x02"  # An intended line break, as in verse.
LINE = "\x03"  # A line break that only comes from typesetting.
ASIDE = "\x04"  # A page break, or a note that was taken out; it implies no space.
JOIN = "\x05"  # A break that the markup places inside a word.

_BLANKS = " \t\r\n\x01-\x05"
_GAP = re.compile(rf"(?:(?<=[\w{ACCENTS}])([-‐¬⸗\xad]))?(?! [^{_BLANKS}])([{_BLANKS}]+)")
_LAST_RUN = re.compile(rf"[^{_BLANKS}]*\Z")
_FIRST_RUN = re.compile(rf"[^{_BLANKS}]{{0,40}}")
_CONJUNCTION = re.compile(r"(?:und|oder|bis|sowie|noch)\b|u\.|bzw\.")


class Flow:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self.position = 0

    def add(self, characters: str | None) -> None:
        if characters:
            self._parts.append(characters)
            self.position += len(characters)

    def as_lines(self) -> str:
        """What has been added, at the same positions, with a line end for each break."""
        return re.sub(f"[{PARAGRAPH}{VERSE}{LINE}]", "\n", "".join(self._parts))

    def keep(self, extents: Iterable[Extent]) -> None:
        """Leave out all but these ranges, which are in order. No position changes."""
        raw, self._parts, position = "".join(self._parts), [], 0
        for start, end in extents:
            self._parts += [PARAGRAPH * (start - position), raw[start:end]]
            position = end

    def lay_out(self, *, keep_lines: bool = False) -> "Layout":
        """With `keep_lines`, the line breaks in the file's own text are preserved."""
        return Layout("".join(self._parts), keep_lines)


class Layout:
    def __init__(self, raw: str, keep_lines: bool) -> None:
        self._raw, self._keep_lines = raw, keep_lines
        # The runs of characters that are copied: where each starts and ends in the Flow, and
        # where it starts in the text.
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._targets: list[int] = []
        parts, length, position = [], 0, 0
        for gap in chain(_GAP.finditer(raw), [None]):
            end, filling = self._fill(gap) if gap else (len(raw), "")
            if position < end:
                self._starts.append(position)
                self._ends.append(end)
                self._targets.append(length)
                parts += [raw[position:end], filling]
                length += end - position + len(filling)
            position = gap.end() if gap else end
        self.text = "".join(parts)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._raw, ASIDE)

    def _fill(self, gap: re.Match[str]) -> tuple[int, str]:
        """Where the copied characters before a gap end, and what replaces the gap."""
        (hyphen, blanks), start = gap.groups(), gap.start(2)
        after = _FIRST_RUN.findall(self._raw, gap.end(), gap.end() + 40)[0]
        if not after:
            return start, ""
        if PARAGRAPH in blanks or (self._keep_lines and BLANK_LINES.search(blanks)):
            return start, "\n\n"
        if VERSE in blanks or (self._keep_lines and "\n" in blanks):
            return start, "\n"
        at_line_end = blanks.strip(" \t") and after[0].isalnum()
        if hyphen and (JOIN in blanks or (at_line_end and not _CONJUNCTION.fullmatch(after))):
            # "Ge-schichte" loses its hyphen, "Hohen-Cremmen" keeps it.
            return (start - 1 if after[0].islower() or hyphen in "¬\xad" else start), ""
        if JOIN in blanks:
            return start, ""
        if blanks.strip(ASIDE):
            return start, " "
        before = _LAST_RUN.findall(self._raw, max(start - 40, 0), start)[0]
        return start, " " if self._vocabulary.needs_space(before, after) else ""

    def extent(self, start: int, end: int) -> Extent | None:
        """Map a range of the Flow to the text, without white space at its ends. None if empty."""
        first, last = bisect_right(self._ends, start), bisect_left(self._starts, end) - 1
        if first > last:
            return None
        start = self._targets[first] + max(start - self._starts[first], 0)
        end = self._targets[last] + min(end, self._ends[last]) - self._starts[last]
        return trim(self.text, start, end)

    def to_source(self, **ranges: Iterable[Extent]) -> dict[str, list[list[int]]]:
        """The Flow's `headings` and `quotations`, as a record's `source` holds them."""
        found = {
            key: sorted(list(moved) for extent in extents if (moved := self.extent(*extent)))
            for key, extents in ranges.items()
        }
        return {key: extents for key, extents in found.items() if extents}

    def origin(self, start_char: int, end_char: int) -> Extent:
        """Map a trimmed range of the text back to the Flow."""
        first, last = (bisect_right(self._targets, at) - 1 for at in (start_char, end_char - 1))
        return (
            self._starts[first] + start_char - self._targets[first],
            self._starts[last] + end_char - self._targets[last],
        )


def trim(text: str, start: int, end: int) -> Extent | None:
    """A range without the white space at its ends, or None if nothing is left."""
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return (start, end) if start < end else None
