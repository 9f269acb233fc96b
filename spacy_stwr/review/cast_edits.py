"""Edits of the characters and of their names. An id never changes."""

import unicodedata
from dataclasses import replace
from typing import Literal

from pydantic import NonNegativeInt

from spacy_stwr.cast import GENDERS, Character, make_id
from spacy_stwr.corrections.manual import list_manual, set_manually, with_answer
from spacy_stwr.german.words import Words
from spacy_stwr.review.edits import Edit, EditError, Outcome
from spacy_stwr.schema import CAST_LAYERS, CHARACTERS, DISTINCT, NO_PERSON, Record, Stretch

MAX_NAME = 200


def _clean(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(name) <= MAX_NAME:
        raise EditError(f"A name must be 1 to {MAX_NAME} characters long.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise EditError("A name cannot contain control characters.")
    return name


def _by_name(record: Record, name: str) -> Character | None:
    return next((c for c in record.cast or () if c.name.casefold() == name.casefold()), None)


def find_character(record: Record, id: str) -> Character:
    for character in record.cast or ():
        if character.id == id:
            return character
    raise EditError(f"The cast has no character with the id {id!r}.")


def with_character(record: Record, name: str) -> tuple[Record, Character]:
    """The character of this name, and the record, to whose cast it is added if it is new."""
    name, cast = _clean(name), record.cast or []
    if known := _by_name(record, name):
        return record, known
    character = Character(make_id(name, {other.id for other in cast}), name, [name], manual=True)
    return replace(record, cast=[*cast, character]), character


def _update(record: Record, *changed: Character) -> Record:
    by_id = {character.id: replace(character, manual=True) for character in changed}
    return replace(record, cast=[by_id.get(c.id, c) for c in record.cast or ()])


def _join(*lists: list[str]) -> list[str]:
    return list(dict.fromkeys(item for items in lists for item in items))


def _refuse_duplicate(record: Record, name: str, id: str | None = None) -> None:
    if (other := _by_name(record, name)) and other.id != id:
        raise EditError(
            f"The cast already has “{other.name}”. If they are the same person, merge the two."
        )


def _list_layers(stretch: Stretch, id: str) -> list[str]:
    """The layers in which a stretch names a character."""
    return [layer for layer in CAST_LAYERS if id in getattr(stretch, layer)]


def _reassign(stretch: Stretch, old: str, new: str) -> Stretch:
    """Replace one character with another, who is then not their own addressee."""
    if not _list_layers(stretch, old):
        return stretch
    characters, addressees = (
        _join([new if id == old else id for id in ids])
        for ids in (stretch.characters, stretch.addressees)
    )
    addressees = [id for id in addressees if not (id == new and id in characters)]
    return replace(stretch, characters=characters, addressees=addressees)


class AddCharacter(Edit):
    kind: Literal["add_character"]
    name: str

    def apply(self, record: Record, words: Words) -> Outcome:
        _refuse_duplicate(record, _clean(self.name))
        return Outcome(with_character(record, self.name)[0])


class Rename(Edit):
    kind: Literal["rename"]
    id: str
    name: str

    def apply(self, record: Record, words: Words) -> Outcome:
        _refuse_duplicate(record, name := _clean(self.name), self.id)
        return Outcome(_update(record, replace(find_character(record, self.id), name=name)))


class SetGender(Edit):
    kind: Literal["gender"]
    id: str
    gender: Literal[GENDERS] | None  # type: ignore[valid-type]

    def apply(self, record: Record, words: Words) -> Outcome:
        character = replace(find_character(record, self.id), gender=self.gender)
        return Outcome(_update(record, character))


class Merge(Edit):
    """The character `id` turns out to be the character `into`."""

    kind: Literal["merge"]
    id: str
    into: str

    def apply(self, record: Record, words: Words) -> Outcome:
        gone, kept = find_character(record, self.id), find_character(record, self.into)
        if gone is kept:
            raise EditError("Choose two different characters.")
        merged = replace(
            kept,
            names=_join(kept.names, gone.names or ([] if gone.descriptions else [gone.name])),
            descriptions=_join(kept.descriptions, gone.descriptions),
            gender=kept.gender or gone.gender,
            narrator=kept.narrator or gone.narrator,
            manual=True,
        )
        cast = [merged if c is kept else c for c in record.cast or () if c is not gone]
        stretches = [_reassign(s, self.id, self.into) for s in record.stretches or ()]
        return Outcome(replace(record, cast=cast, stretches=stretches))


class Split(Edit):
    """From `start` on, the character `id` is the one called `name`, who may be new.

    The reassigned stretches are marked as manual. The text uses the same name for both, so a model
    would otherwise undo the split.
    """

    kind: Literal["split"]
    id: str
    start: NonNegativeInt
    name: str

    def apply(self, record: Record, words: Words) -> Outcome:
        first = find_character(record, self.id)
        record, second = with_character(record, self.name)
        if second is first:
            raise EditError("The second character needs a different name.")
        stretches = [
            set_manually(_reassign(s, first.id, second.id), *layers)
            if s.start_char >= self.start and (layers := _list_layers(s, first.id))
            else s
            for s in record.stretches or ()
        ]
        if stretches == (record.stretches or []):
            raise EditError(f"“{first.name}” does not speak and is not addressed after that point.")
        second = replace(second, gender=second.gender or first.gender)
        return Outcome(_update(replace(record, stretches=stretches), first, second))


class DeleteCharacter(Edit):
    """The entry `id` is not a person. Its stretches are attributed again, unless checked."""

    kind: Literal["delete_character"]
    id: str

    def _release(self, record: Record, stretch: Stretch) -> Stretch:
        if not (layers := _list_layers(stretch, self.id)):
            return stretch
        left = {n: [id for id in getattr(stretch, n) if id != self.id] for n in layers}
        opened = [] if record.is_checked(stretch) else [n for n in layers if not left[n]]
        manual = tuple(name for name in list_manual(stretch) if name not in opened)
        score = 0.0 if CHARACTERS in opened else stretch.character_score
        return replace(stretch, manual=manual, character_score=score, **left)  # type: ignore[arg-type]

    def apply(self, record: Record, words: Words) -> Outcome:
        gone = find_character(record, self.id)
        cast = [character for character in record.cast or () if character is not gone]
        stretches = [self._release(record, stretch) for stretch in record.stretches or ()]
        record = replace(record, cast=cast, stretches=stretches)
        return Outcome(with_answer(record, NO_PERSON, self.id))


class KeepCharacter(Edit):
    """The entry `id` is a person and not a duplicate. That question is not asked again."""

    kind: Literal["keep_character"]
    id: str

    def apply(self, record: Record, words: Words) -> Outcome:
        record = _update(record, find_character(record, self.id))
        return Outcome(with_answer(record, DISTINCT, self.id))


class GiveName(Edit):
    """Give a name or description to the character `to`, and take it from `id` if one is named.

    Without `to`, the name becomes a character of its own.
    """

    kind: Literal["name"]
    name: str
    id: str | None = None
    to: str | None = None

    def apply(self, record: Record, words: Words) -> Outcome:
        name, key = _clean(self.name), "names"
        if self.id is not None:
            source = find_character(record, self.id)
            name, key = self.name, "descriptions" if self.name in source.descriptions else "names"
            if name not in getattr(source, key):
                raise EditError(f"“{source.name}” is not called “{name}”.")
            left = [other for other in getattr(source, key) if other != name]
            record = _update(record, replace(source, **{key: left}))  # type: ignore[arg-type]
        if self.to is None:
            _refuse_duplicate(record, name)
            record, target = with_character(record, name)
            target = replace(target, names=[])
        else:
            target = find_character(record, self.to)
        target = replace(target, **{key: _join(getattr(target, key), [name])})  # type: ignore[arg-type]
        return Outcome(_update(record, target))
