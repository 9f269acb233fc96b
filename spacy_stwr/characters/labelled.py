"""Attribute each labelled turn to the character whom its label names, for any engine.

The engine treats these characters as given. But no user has set them, so the result lists them as
found characters, with the highest score that a model may give.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from spacy_stwr.cast import Character, make_id
from spacy_stwr.characters.documents import with_people
from spacy_stwr.characters.label_gender import find_listed_gender
from spacy_stwr.characters.protocol import Attribution
from spacy_stwr.german.turns.finding import LabelledTurn
from spacy_stwr.german.turns.speakers import UNKNOWN, Key, is_short_for, join_names, make_key
from spacy_stwr.schema import ADDRESSEES, CHARACTERS, DIRECT, Stretch, find_levels


def pair_turns(turns: Sequence[LabelledTurn], stretches: Sequence[Stretch]) -> dict[int, int]:
    """For each outermost direct stretch whose middle is spoken in a turn, that turn's index."""
    parts = sorted((*part, index) for index, turn in enumerate(turns) for part in turn.spoken)
    pairs = {}
    for index, level in enumerate(find_levels(s.extent for s in stretches) if parts else ()):
        middle = sum(stretches[index].extent) // 2
        start, end, turn = parts[bisect_right(parts, middle, key=lambda part: part[0]) - 1]
        if level == 1 and stretches[index].type == DIRECT and start <= middle < end:
            pairs[index] = turn
    return pairs


def _find_given(
    names: Sequence[str], given: Sequence[Character], labels: set[Key]
) -> Character | None:
    """The given character who lists one of a speaker's labels, or whose name it shortens."""
    keys = set(map(make_key, names))
    for fits in (
        lambda c: not {*names}.isdisjoint(c.names),
        lambda c: not keys.isdisjoint(map(make_key, [c.name, *c.names])),
        lambda c: not keys.isdisjoint(map(make_key, c.descriptions)),
    ):
        if found := next(filter(fits, given), None):
            return found
    fullest = max(keys, key=len)
    fuller = [
        character
        for character in given
        if labels.isdisjoint(own := set(map(make_key, [character.name, *character.names])))
        and any(is_short_for(fullest, key) for key in own)
    ]
    return fuller[0] if len(fuller) == 1 else None


def _cast_labels(
    turns: Sequence[LabelledTurn], given: Sequence[Character]
) -> tuple[list[Character], dict[str, str]]:
    """The characters that `given` lacks, and the id of the character whom each label names."""
    keys = join_names([name for turn in turns for name in turn.names or [UNKNOWN]])
    keys.pop(UNKNOWN, None)
    spellings: dict[Key, list[str]] = defaultdict(list)
    for name, key in keys.items():
        spellings[key].append(name)
    new, ids, labels = [], {}, set(map(make_key, keys))
    taken = {character.id for character in given}
    for key, names in spellings.items():
        if not (character := _find_given(names, given, labels)):
            name = max(names, key=lambda name: (len(make_key(name)), not name.isupper(), len(name)))
            gender = find_listed_gender(name)
            new.append(character := Character(make_id(name, taken), name, names, gender=gender))
            taken.add(character.id)
        ids[key] = character.id
    return new, {name: ids[key] for name, key in keys.items()}


def _find_addressees(turns: Sequence[LabelledTurn], speakers: list[list[str]]) -> list[list[str]]:
    """A heckle addresses the current speaker. Two who share a scene address each other."""
    scenes: dict[int, set[str]] = defaultdict(set)
    for turn, own in zip(turns, speakers, strict=True):
        scenes[turn.scene].update(own)
    with_stranger = {turn.scene for turn in turns if not (turn.names or turn.is_heckle)}
    addressees, floor = [], speakers[0]
    for turn, own in zip(turns, speakers, strict=True):
        floor = floor if turn.is_heckle else own
        present = floor if turn.is_heckle else scenes[turn.scene]
        is_clear = len(present) <= 2 and (turn.is_heckle or turn.scene not in with_stranger)
        addressees.append([id for id in present if id not in own] if is_clear else [])
    return addressees


class LabelledSpeakers:
    """Prepares `stretches` and `given` for the engine. What a user has set is not changed."""

    def __init__(
        self, turns: Sequence[LabelledTurn], stretches: list[Stretch], given: list[Character]
    ) -> None:
        self.stretches, self.given, self._before = list(stretches), given, stretches
        pairs = pair_turns(turns, stretches).items()
        self._open = {i: turn for i, turn in pairs if not stretches[i].is_given(CHARACTERS)}
        if not self._open:
            return
        new, ids = _cast_labels(turns, given)
        speakers = [list(dict.fromkeys(ids[name] for name in turn.names)) for turn in turns]
        addressees = _find_addressees(turns, speakers)
        for index, turn in self._open.items():
            old = stretches[index]
            self.stretches[index] = stretch = replace(
                old, characters=[*speakers[turn]], character_score=1.0
            )
            stretch.manual += (CHARACTERS,)
            if old.is_given(ADDRESSEES):
                stretch.manual += (ADDRESSEES,)
            elif addressees[turn] and speakers[turn]:
                stretch.addressees = [*addressees[turn]]
                stretch.manual += (ADDRESSEES,)
        named = {id for s in self.stretches for id in (*s.characters, *s.addressees)}
        self.given = [*given, *(character for character in new if character.id in named)]

    def restore(self, result: Attribution) -> Attribution:
        """The engine's result, in which the labels' characters no longer count as given."""
        stretches = list(result.stretches)
        for index in self._open:
            old, new = self._before[index], stretches[index]
            old = replace(old, speakers=new.speakers)
            stretches[index] = with_people(old, new.characters, new.addressees, 1.0)
        return Attribution(result.cast, stretches)
