"""One document under review: what an edit would make of it, and its earlier and later versions."""

import threading
from bisect import bisect_left
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from spacy_stwr.characters.protocol import Mending
from spacy_stwr.corrections.marks import hides_deletions
from spacy_stwr.formats.display.html_stretches import list_levels
from spacy_stwr.german.words import Words, split_words
from spacy_stwr.review.edits import Edit
from spacy_stwr.schema import DIRECT, Extent, Record, Stretch, in_text_order

MAX_UNDO = 500
# How many speeches in a row may keep their speaker within a run of mended ones.
_MAX_GAP = 1


class Version(NamedTuple):
    """A record that is never changed, its stretches' levels, and where the edit to it was made.

    Versions share the stretches that they have in common, so `is` tells what has changed.
    """

    record: Record
    levels: list[int]
    place: Extent | None = None


def _find_chain(old: list[Stretch], new: list[Stretch], extent: Extent) -> tuple[int, int]:
    """The indexes of the stretches in a range, and of the changes of speaker that run on from it.

    A change beyond that does not follow from the edit, and is more often wrong than right.
    """

    def follow(indexes: range, reached: int) -> int:
        unchanged = 0
        for index in indexes:
            if old[index].characters != new[index].characters:
                reached, unchanged = index, 0
            elif (unchanged := unchanged + (old[index].type == DIRECT)) > _MAX_GAP:
                break
        return reached

    first, last = (bisect_left(old, at, key=lambda s: s.start_char) for at in extent)
    return follow(range(first - 1, -1, -1), first), follow(range(last, len(old)), last - 1) + 1


class Draft:
    """`revision` counts the changes, so that a page can tell whether it shows the latest."""

    def __init__(self, record: Record, make_mender: Callable[[Record], Mending]) -> None:
        stretches = in_text_order(record.stretches or ())
        deleted = None if hides_deletions(record) else record.deleted or []
        record = replace(record, stretches=stretches, checked=record.checked or [], deleted=deleted)
        self.version = Version(record, list_levels(stretches))
        self.revision = 0
        self.earlier: deque[Version] = deque(maxlen=MAX_UNDO)
        self.later: deque[Version] = deque()
        self._make_mender = make_mender
        self._mending = threading.Lock()

    @cached_property
    def _tools(self) -> tuple[Words, Mending]:
        return split_words(self.version.record.text), self._make_mender(self.version.record)

    def prepare(self) -> None:
        """Read the text for the cast as it is now. That takes seconds, so any thread may do it."""
        with self._mending:
            record = self.version.record
            self._tools[1].mend(replace(record, stretches=list(record.stretches or ())), 0, 0)

    def try_edit(self, edit: Edit) -> Version:
        """What the edit leads to, with the turns that follow from it mended."""
        words, mender = self._tools
        record, place, unsettled = edit.apply(self.version.record, words)
        edited = record.stretches or []
        stretches = list(edited)
        record = replace(record, stretches=stretches)
        if unsettled:
            with self._mending:
                changed = mender.mend(record, *unsettled)
            first, last = _find_chain(edited, stretches, unsettled)
            for index in changed:
                old, new = edited[index], stretches[index]
                is_stray = old.characters != new.characters and not first <= index < last
                if is_stray or (record.is_checked(old) and old.extent != place):
                    stretches[index] = old
        before = self.version.record.stretches or []
        has_moved = len(before) != len(stretches) or any(
            old is not new and old.extent != new.extent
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
