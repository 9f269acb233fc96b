"""A draft as the browser gets it: once as a page, and after each edit as what has changed."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import asdict
from itertools import count
from typing import Any

from jinja2 import PackageLoader

from spacy_stwr.cast import GENDERS
from spacy_stwr.formats import OUTPUT_FORMATS
from spacy_stwr.formats.display.html import Page
from spacy_stwr.formats.display.html_stretches import list_mentions, to_ranges, to_values
from spacy_stwr.formats.display.html_text import lay_out, mark_up
from spacy_stwr.german.counting import find_word_starts
from spacy_stwr.review.checking import find_uncertain
from spacy_stwr.review.draft import Draft, Version
from spacy_stwr.review.questions import describe_question
from spacy_stwr.review.session import last_edit
from spacy_stwr.schema import CAST_LAYERS, MEDIA, Extent, Record, Stretch

# By the name in its link: each download's format and suffix.
DOWNLOADS = {name: (name, entry.suffixes[0]) for name, entry in OUTPUT_FORMATS.items()}
DOWNLOADS["script.xlsx"] = ("script", ".script.xlsx")
# A table's columns that may hold a text's title, and how much of a text stands in for one.
_TITLES, _OPENING = ("title", "titel", "headline", "überschrift"), 60

Numbered = tuple[int, Stretch, int]


def _number(version: Version) -> Iterator[Numbered]:
    """(index, stretch, level) for each stretch."""
    return zip(count(), version.record.stretches or (), version.levels)


def _subtract(version: Version, other: Version) -> list[Numbered]:
    """The stretches of a version that the other lacks, or has at another level."""
    levels = dict(zip(map(id, other.record.stretches or ()), other.levels, strict=True))
    return [entry for entry in _number(version) if levels.get(id(entry[1])) != entry[2]]


def _marks(numbered: list[Numbered]) -> set[tuple[Any, ...]]:
    """Everything that the HTML of these stretches depends on, with the ranges last."""
    return {(s.type, level, s.extent, *list_mentions(s)) for _, s, level in numbered}


def _touches(extents: list[Extent], start: int, end: int) -> bool:
    return any(first < end and start < last for first, last in extents)


def _list_others(
    removed: list[Numbered], added: list[Numbered], place: Extent | None
) -> list[tuple[Any, ...]]:
    """The stretches apart from the edited one whose people have changed.

    Each is its index, and the ids of its earlier characters and addressees.
    """

    def people(stretch: Stretch) -> list[list[str]]:
        return [getattr(stretch, layer) for layer in CAST_LAYERS]

    earlier = {stretch.place: people(stretch) for _, stretch, _ in removed}
    return [
        (index, *earlier[s.place])
        for index, s, _ in added
        if s.extent != place and earlier.get(s.place, people(s)) != people(s)
    ]


def summarize(record: Record) -> dict[str, Any]:
    """A document in the list of all: its title or else its first words, and the checked share."""
    meta = {key.casefold(): value for key, value in record.meta.items()}
    title = next(filter(None, map(meta.get, _TITLES)), None)
    opening = " ".join(record.text[:_OPENING].split()) + "…" * (len(record.text) > _OPENING)
    checked = sum(end - start for start, end in record.checked or ())
    return {
        "title": str(title or record.id),
        "opening": "" if title else opening,
        "checked": checked / max(len(record.text), 1),
    }


class View:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._word_starts = find_word_starts(draft.version.record.text)
        self._blocks, _ = lay_out(draft.version.record)

    def _state(self) -> dict[str, Any]:
        record, levels, _ = self._draft.version

        def name_step(versions: Sequence[Version]) -> str | None:
            """What going to the last of these would change."""
            if not versions:
                return None
            return "text" if versions[-1].record.cast is record.cast else "cast"

        return {
            "revision": self._draft.revision,
            "checked": record.checked,
            "doubts": find_uncertain(record, levels),
            "undo": name_step(self._draft.earlier),
            "redo": name_step(self._draft.later),
        }

    def question(self, skipped: Container[str] = ()) -> dict[str, Any] | None:
        question = self._draft.find_question(skipped)
        return question and describe_question(self._draft.version.record, question)

    def page(self, **values: Any) -> str:
        page, record = Page(media=set(MEDIA), has_cast=True), self._draft.version.record
        page.add(record, self._word_starts)
        edit = last_edit(record)
        # Only a text that has no edit yet opens with the questions.
        question = None if edit["number"] else self.question()
        state = self._state() | {"resume": edit["start_char"], "question": question}
        values |= {"state": state, "formats": DOWNLOADS, "genders": GENDERS}
        return "".join(page.render("review.html", PackageLoader(__package__, "page"), **values))

    def _redraw(self, changed: list[Extent]) -> dict[int, str]:
        """The HTML of the blocks that these ranges touch, by their index."""
        chosen = {i: b for i, b in enumerate(self._blocks) if _touches(changed, b.start, b.end)}
        if not chosen:
            return {}
        blocks = list(chosen.values())
        start, end = blocks[0].start, blocks[-1].end
        ranges = to_ranges(
            (index + 1, stretch, level)
            for index, stretch, level in _number(self._draft.version)
            if _touches([stretch.extent, *list_mentions(stretch)], start, end)
        )
        marked = mark_up(self._draft.version.record.text, blocks, ranges)
        return dict(zip(chosen, marked, strict=True))

    def changes(self, before: Version) -> dict[str, Any]:
        """The updates that bring a page from an earlier version to the current one."""
        now = self._draft.version
        removed, added = _subtract(before, now), _subtract(now, before)
        changed = [extent for marks in _marks(removed) ^ _marks(added) for extent in marks[2:]]
        cast = now.record.cast
        was_undone = bool(self._draft.later) and self._draft.later[-1] is before
        place = before.place if was_undone else now.place
        return self._state() | {
            "removed": [index for index, _, _ in removed],
            "added": [(i, to_values(s, level, self._word_starts)) for i, s, level in added],
            "blocks": self._redraw(changed),
            "cast": None if cast is before.record.cast else list(map(asdict, cast or ())),
            "place": place,
            "others": _list_others(removed, added, place),
        }
