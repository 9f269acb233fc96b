"""The characters that the language model has listed so far."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from spacy_stwr.cast import FEMALE, GENDERS, MALE, Character, make_distinct, make_id
from spacy_stwr.characters import grammar
from spacy_stwr.characters.llm.prompts import Entry

# A request describes this many characters in full, and only names the others.
_DESCRIBED = 50
_MAX_NAMES = 12


def _join(first: Entry, second: Entry) -> Entry:
    """Return the first entry, completed with what only the second has."""
    return Entry(
        id=first.id,
        name=first.name or second.name or first.id,
        names=[*dict.fromkeys(first.names + second.names)][:_MAX_NAMES],
        descriptions=[*dict.fromkeys(first.descriptions + second.descriptions)][:_MAX_NAMES],
        gender=next((e.gender for e in (first, second) if e.gender in GENDERS), None),
        narrator=first.narrator or second.narrator,
        note=first.note or second.note,
    )


def _as_after_article(noun: str, text: str) -> str:
    """The model lists "Alter" and "junger Mann", where the text has "der Alte", "der junge Mann".

    The built-in engine lists the text's form, and a user's cast is matched by it.
    """
    weak = re.sub(r"(?<=e)[rs](?= )" if " " in noun else r"(?<=e)[rs]$", "", noun)
    is_used = [re.search(rf"\b[Dd](er|as) {re.escape(form)}\b", text) for form in (weak, noun)]
    return weak if is_used[0] and not is_used[1] else noun


class Cast:
    """`entries` are keyed by the model's ids, with the most recently used last."""

    def __init__(self, given: Sequence[Character]) -> None:
        self._given = {character.id: character for character in given}
        self._fixed = {character.id: Entry(**asdict(character)) for character in given}
        self.entries = dict(reversed(self._fixed.items()))

    def _find_given(self, entry: Entry) -> list[str]:
        """The given characters who are called by a new entry's name."""
        return [
            id
            for id, c in self._given.items()
            if entry.name.casefold() in map(str.casefold, [c.name, *c.names])
            and {entry.gender, c.gender} != {FEMALE, MALE}
        ]

    def find_ids(self, entries: Sequence[Entry], used: Collection[str]) -> dict[str, str]:
        """Map the ids in an answer to ours, where it is clear who is meant.

        A model may change the case of an id, write the name instead, or invent a new id for a
        character whom the user has given.
        """
        ids = {id: id for id in self.entries}
        folded = {id.casefold(): id for id in ids}
        for entry in (entry for entry in entries if entry.id not in ids):
            given = [id for id in self._find_given(entry) if id not in used]
            own = given[0] if len(given) == 1 else entry.id
            ids[entry.id] = folded.setdefault(entry.id.casefold(), own)
        for id in (id for id in used if id not in ids):
            named = {ids[e.id] for e in (*self.entries.values(), *entries) if e.name == id}
            if own := folded.get(id.casefold()) or (named.pop() if len(named) == 1 else ""):
                ids[id] = own
        return ids

    def learn(self, entries: Iterable[Entry]) -> None:
        """The model may add to what the user says of a character, but it cannot change that."""
        for entry in entries:
            joined = _join(entry, self.entries.pop(entry.id, entry))
            self.entries[entry.id] = _join(self._fixed.get(entry.id, joined), joined)

    def touch(self, ids: Iterable[str]) -> None:
        for id in ids:
            self.entries[id] = self.entries.pop(id)

    def describe(self, id: str) -> dict[str, Any]:
        return self.entries[id].model_dump(exclude_defaults=True)

    def show(self) -> Iterator[dict[str, Any]]:
        for number, (id, entry) in enumerate(reversed(self.entries.items())):
            is_described = number < _DESCRIBED or entry.narrator or id in self._given
            yield self.describe(id) if is_described else {"id": id, "name": entry.name}

    def merge(self, groups: Iterable[list[str]]) -> dict[str, str]:
        """Return what each id has become. A given character never becomes another."""
        becomes = {id: id for id in self.entries}
        for group in filter(None, groups):
            ids = dict.fromkeys(becomes[id] for id in group)
            kept, *others = sorted(ids, key=lambda id: id not in self._given)
            for other in (id for id in others if id not in self._given):
                self.entries[kept] = _join(self.entries[kept], self.entries.pop(other))
                becomes = {id: kept if new == other else new for id, new in becomes.items()}
        return becomes

    def make_characters(self, ids: Sequence[str], text: str) -> dict[str, Character]:
        """The characters for `ids`, then the other given ones. Names must occur in the text."""
        cast: dict[str, Character] = {}
        taken_ids, taken_names = set(self._given), {c.name.casefold() for c in self._given.values()}
        for id in dict.fromkeys([*ids, *self._given]):
            entry = self.entries[id]
            if given := self._given.get(id):
                cast[id] = replace(given, gender=entry.gender, narrator=entry.narrator)
                continue
            name = make_distinct(entry.name or "?", taken_names)
            nouns = dict.fromkeys(_as_after_article(noun, text) for noun in entry.descriptions)
            names, descriptions = (
                [alias for alias in aliases if alias and alias != grammar.I and alias in text]
                for aliases in (entry.names, nouns)
            )
            names = [grammar.I] * entry.narrator + names
            own_id = make_id(name, taken_ids)
            cast[id] = Character(own_id, name, names, descriptions, entry.gender, entry.narrator)
            taken_ids.add(own_id)
            taken_names.add(name.casefold())
        return cast
