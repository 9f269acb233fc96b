"""Adding, changing, confirming and deleting a stretch."""

from dataclasses import replace
from typing import Literal

from pydantic import NonNegativeInt

from spacy_stwr.corrections.manual import confirmed, set_manually
from spacy_stwr.german.words import Words
from spacy_stwr.review.cast_edits import find_character, with_character
from spacy_stwr.review.edits import Edit, EditError, Outcome
from spacy_stwr.schema import (
    ADDRESSEES,
    CAST_LAYERS,
    CHARACTERS,
    FREE_INDIRECT,
    MEDIA,
    MEDIUM,
    ROLES,
    SPAN,
    SPEECH,
    THOUGHT,
    TYPES,
    Extent,
    Record,
    Stretch,
    in_text_order,
)


def _to_words(words: Words, first: int, last: int) -> Extent:
    if not 0 <= first < last <= len(words):
        raise EditError("A stretch needs at least one word of the text.")
    return words.characters(first, last)


def _put(record: Record, old: Stretch | None, new: Stretch | None) -> Outcome:
    """Put one stretch in the place of another. Either may be missing."""
    stretches = [stretch for stretch in record.stretches or () if stretch is not old]
    place = (new or old).extent  # type: ignore[union-attr]
    if old and new and old.place == new.place:
        stretches = [new if stretch is old else stretch for stretch in record.stretches or ()]
    elif new:
        _check_overlaps(record.text, stretches, new)
        stretches = in_text_order([*stretches, new])
    deleted = record.deleted
    if deleted is not None:
        # Otherwise the next run of an engine would bring the old stretch back.
        deleted = sorted({*deleted, *([old.place] if old else [])} - {new and new.place})
    return Outcome(replace(record, stretches=stretches, deleted=deleted), place)


def _check_overlaps(text: str, stretches: list[Stretch], new: Stretch) -> None:
    for other in stretches:
        first, last = other.extent
        if other.place == new.place:
            raise EditError("These words are already marked as a stretch of this type.")
        if new.crosses(other):
            raise EditError(
                "This would partly overlap the stretch that begins with "
                f"“{text[first:last][:30]}”. Shorten or delete that one first."
            )


class Add(Edit):
    kind: Literal["add"]
    start: NonNegativeInt
    end: NonNegativeInt
    type: Literal[TYPES]  # type: ignore[valid-type]

    def apply(self, record: Record, words: Words) -> Outcome:
        extent = _to_words(words, *words.find(self.start, self.end))
        medium = THOUGHT if self.type == FREE_INDIRECT else SPEECH
        return _put(record, None, set_manually(Stretch(*extent, self.type, medium), SPAN))


class _Change(Edit):
    """An edit of the stretch at `index` in text order."""

    index: NonNegativeInt

    def find(self, record: Record) -> Stretch:
        if not record.stretches or self.index >= len(record.stretches):
            raise EditError(f"There is no stretch {self.index + 1}.")
        return record.stretches[self.index]

    def change(self, stretch: Stretch, words: Words) -> Stretch | None:
        raise NotImplementedError

    def apply(self, record: Record, words: Words) -> Outcome:
        stretch = self.find(record)
        return _put(record, stretch, self.change(stretch, words))


class Delete(_Change):
    kind: Literal["delete"]

    def change(self, stretch: Stretch, words: Words) -> None:
        return None


class Confirm(_Change):
    kind: Literal["confirm"]

    def change(self, stretch: Stretch, words: Words) -> Stretch:
        return confirmed(stretch)


class SetType(_Change):
    kind: Literal["type"]
    type: Literal[TYPES]  # type: ignore[valid-type]

    def change(self, stretch: Stretch, words: Words) -> Stretch:
        utterance = stretch.utterance if self.type == stretch.type else None
        return set_manually(stretch, SPAN, type=self.type, other_types=(), utterance=utterance)


class SetMedium(_Change):
    kind: Literal["medium"]
    medium: Literal[MEDIA]  # type: ignore[valid-type]

    def change(self, stretch: Stretch, words: Words) -> Stretch:
        return set_manually(stretch, MEDIUM, medium=self.medium, other_media=())


def _with_edges(stretch: Stretch, start: int, end: int) -> Stretch:
    """Move a stretch's edges. Frames, cues and speakers that it now covers are dropped."""

    def stays(first: int, last: int) -> bool:
        was_inside = first < stretch.end_char and stretch.start_char < last
        return was_inside or last <= start or end <= first

    links = {role: [extent for extent in stretch.links(role) if stays(*extent)] for role in ROLES}
    return set_manually(stretch, SPAN, start_char=start, end_char=end, **links)


class SetEdges(_Change):
    kind: Literal["edges"]
    start: NonNegativeInt
    end: NonNegativeInt

    def change(self, stretch: Stretch, words: Words) -> Stretch:
        return _with_edges(stretch, *_to_words(words, *words.find(self.start, self.end)))


class MoveEdges(_Change):
    """Move the start or the end by a number of words, counting punctuation marks as words."""

    kind: Literal["nudge"]
    start: int = 0
    end: int = 0

    def change(self, stretch: Stretch, words: Words) -> Stretch:
        first, last = words.find(*stretch.extent)
        return _with_edges(stretch, *_to_words(words, first + self.start, last + self.end))


def _with_people(stretch: Stretch, layer: str, ids: list[str]) -> Stretch:
    """Set speakers or addressees. If one comes from the other side, the two sides swap."""
    opposite = ADDRESSEES if layer == CHARACTERS else CHARACTERS
    replaced = [id for id in getattr(stretch, layer) if id not in ids]
    staying = [id for id in getattr(stretch, opposite) if id not in ids]
    changed = set_manually(stretch, layer, **{layer: ids})
    if staying == getattr(stretch, opposite):
        return changed
    if replaced:
        return set_manually(
            changed, opposite, **{opposite: list(dict.fromkeys(staying + replaced))}
        )
    # With nobody to swap with, a speaker who is made the addressee does speak to themselves.
    return replace(changed, addressees=staying) if layer == CHARACTERS else changed


class SetPeople(_Change):
    """Set who speaks or is addressed: characters by id, and one more by a name that may be new."""

    kind: Literal["people"]
    layer: Literal[CAST_LAYERS]  # type: ignore[valid-type]
    ids: tuple[str, ...] = ()
    name: str | None = None

    def apply(self, record: Record, words: Words) -> Outcome:
        stretch, people = self.find(record), [find_character(record, id) for id in self.ids]
        if self.name is not None:
            record, named = with_character(record, self.name)
            people.append(named)
        ids = list(dict.fromkeys(character.id for character in people))
        return _put(record, stretch, _with_people(stretch, self.layer, ids))
