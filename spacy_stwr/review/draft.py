"""One document under review: applying an edit to it, and its undo history."""

import threading
from collections import deque
from collections.abc import Callable, Container
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from spacy_stwr.characters.llm.agreement import SURE
from spacy_stwr.characters.protocol import Assistant, Question
from spacy_stwr.corrections.manual import find_language_model, has_untracked_deletions
from spacy_stwr.formats.display.html_stretches import list_levels
from spacy_stwr.german.words import Words, split_words
from spacy_stwr.review.edits import Edit
from spacy_stwr.schema import Extent, Record, Stretch, in_text_order

MAX_UNDO = 500


class Version(NamedTuple):
    """An immutable record, its stretches' levels, and the range of the edit that produced it.

    Versions share their unchanged stretches, so `is` shows what has changed.
    """

    record: Record
    levels: list[int]
    place: Extent | None = None


class Draft:
    """`revision` counts the changes, so that a page can tell whether it shows the latest."""

    def __init__(self, record: Record, make_assistant: Callable[[Record], Assistant]) -> None:
        stretches = in_text_order(record.stretches or ())
        deleted = None if has_untracked_deletions(record) else record.deleted or []
        record = replace(record, stretches=stretches, checked=record.checked or [], deleted=deleted)
        self.version = Version(record, list_levels(stretches))
        self.revision = 0
        self.earlier: deque[Version] = deque(maxlen=MAX_UNDO)
        self.later: deque[Version] = deque()
        self._make_assistant = make_assistant
        self._assisting = threading.Lock()

    @cached_property
    def _words(self) -> Words:
        return split_words(self.version.record.text)

    @cached_property
    def _assistant(self) -> Assistant:
        return self._make_assistant(self.version.record)

    def prepare(self) -> None:
        """Analyse the text for the current cast. This takes seconds, and is thread-safe."""
        with self._assisting:
            _ = self._words
            self._assistant.prepare(self.version.record)

    def find_question(self, skipped: Container[str] = ()) -> Question | None:
        """The question that matters most, apart from those about the skipped characters."""
        with self._assisting:
            questions = self._assistant.find_questions(self.version.record)
            return next((question for question in questions if question.id not in skipped), None)

    def try_edit(self, edit: Edit) -> Version:
        """The version that the edit would produce, with the affected stretches updated."""
        record, place = edit.apply(self.version.record, self._words)
        has_llm = find_language_model(record) is not None

        def is_settled(stretch: Stretch) -> bool:
            """A language model's answer is settled if the built-in engine agreed with it."""
            is_sure = has_llm and SURE <= (stretch.character_score or 0) < 1
            return is_sure or (record.is_checked(stretch) and stretch.extent != place)

        with self._assisting:
            stretches = self._assistant.update(self.version.record, record, is_settled)
        record = replace(record, stretches=stretches)
        before = self.version.record.stretches or []
        has_moved = len(before) != len(stretches) or any(
            old is not new and old.extent != new.extent
            for old, new in zip(before, stretches, strict=True)
        )
        return Version(record, list_levels(stretches) if has_moved else self.version.levels, place)

    def go_to(self, version: Version) -> None:
        """Switch to the previous version, the next one, or that of a new edit."""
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
