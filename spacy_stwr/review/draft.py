"""One document under review: what an edit would make of it, and its earlier and later versions."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Protocol

from spacy_stwr.formats.display.html_stretches import list_levels
from spacy_stwr.german.words import Words, split_words
from spacy_stwr.review.edits import Edit, extent_of
from spacy_stwr.schema import Extent, Record, in_text_order

MAX_UNDO = 500


class Mending(Protocol):
    def mend(self, record: Record, start_char: int, end_char: int) -> list[int]: ...


class Version(NamedTuple):
    """A record that is never changed, its stretches' levels, and where the edit to it was made.

    Versions share the stretches that they have in common, so `is` tells what has changed.
    """

    record: Record
    levels: list[int]
    place: Extent | None = None


class Draft:
    """`revision` counts the changes, so that a page can tell whether it shows the latest."""

    def __init__(self, record: Record, make_mender: Callable[[Record], Mending]) -> None:
        stretches = in_text_order(record.stretches or ())
        record = replace(record, stretches=stretches, checked=record.checked or [])
        self.version = Version(record, list_levels(stretches))
        self.revision = 0
        self.earlier: deque[Version] = deque(maxlen=MAX_UNDO)
        self.later: deque[Version] = deque()
        self._make_mender = make_mender

    @cached_property
    def _tools(self) -> tuple[Words, Mending]:
        return split_words(self.version.record.text), self._make_mender(self.version.record)

    def prepare(self) -> None:
        """Read the text for the cast as it is now. That takes seconds, which no edit should."""
        record = self.version.record
        self._tools[1].mend(replace(record, stretches=list(record.stretches or ())), 0, 0)

    def try_edit(self, edit: Edit) -> Version:
        """What the edit leads to, with the turns that follow from it mended."""
        words, mender = self._tools
        record, place, unsettled = edit.apply(self.version.record, words)
        edited = record.stretches or []
        stretches = list(edited)
        record = replace(record, stretches=stretches)
        for index in mender.mend(record, *unsettled) if unsettled else ():
            if record.is_checked(edited[index]) and extent_of(edited[index]) != place:
                stretches[index] = edited[index]
        before = self.version.record.stretches or []
        has_moved = len(before) != len(stretches) or any(
            old is not new and extent_of(old) != extent_of(new)
            for old, new in zip(before, stretches, strict=True)
        )
        return Version(record, list_levels(stretches) if has_moved else self.version.levels, place)

    def go_to(self, version: Version) -> None:
        """Take on a version: the last one, the next one, or that of a new edit."""
        if self.earlier and version is self.earlier[-1]:
            self.earlier.pop()
            self.later.append(self.version)
        else:
            self.earlier.append(self.version)
            if self.later and version is self.later[-1]:
                self.later.pop()
            else:
                self.later.clear()
        self.version = version
        self.revision += 1
