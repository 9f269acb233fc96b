"""From a text and its stretches to the cast, and to each stretch's character and addressee."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy

from spacy_stwr.arrays import Ints
from spacy_stwr.cast import Character
from spacy_stwr.characters.casting.people import FIRST, STRANGER
from spacy_stwr.characters.descriptions.resolution import Resolution
from spacy_stwr.characters.dialogue.evidence import Evidence
from spacy_stwr.characters.dialogue.exchange import Exchange
from spacy_stwr.characters.dialogue.inference import decide
from spacy_stwr.characters.dialogue.nested import Role, find_role
from spacy_stwr.characters.dialogue.presence import Presence
from spacy_stwr.characters.dialogue.sentence import (
    find_lone_role,
    is_one_sentence,
    may_mean_another,
    may_show_speaker,
)
from spacy_stwr.characters.dialogue.speakers import find_fellows, reconcile_speakers
from spacy_stwr.characters.documents import with_people, without_characters
from spacy_stwr.characters.naming import name_people
from spacy_stwr.characters.outsiders import Outsiders
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.turns import Turn, make_turns
from spacy_stwr.characters.weights import Weights
from spacy_stwr.schema import ADDRESSEES, CAST_LAYERS, CHARACTERS, DIRECT, SPEAKERS, Stretch


class Attributor:
    """Reads the whole text once. The turns are those that `make_turns` gives."""

    def __init__(
        self, text: Text, turns: Sequence[Turn], given: Sequence[Character], weights: Weights
    ) -> None:
        self._weights, self._is_lone = weights, not given and is_one_sentence(text)
        self.resolution = Resolution(text, turns, weights.vocabulary, given)
        if not self._is_lone or may_mean_another(self.resolution):
            self.resolution.resolve(weights.descriptions, weights.caution)
        if not self._is_lone:
            self.resolution.join_aliases(weights.aliases)
        table = self.resolution.people.table
        self.numbers = {p.given.id: number for number, p in enumerate(table) if p.given}

    @cached_property
    def presence(self) -> Presence:
        return Presence(self.resolution)

    def _find_fixed(self, turns: Sequence[Turn]) -> Ints:
        fixed = numpy.full((len(turns), 2), -1)
        for row, turn in zip(fixed, turns, strict=True):
            stretch = turn.stretch
            if stretch.is_given(CHARACTERS):
                row[0] = self.numbers[stretch.characters[0]] if stretch.characters else STRANGER
            if stretch.addressees and stretch.is_given(ADDRESSEES):
                addressee = self.numbers[stretch.addressees[0]]
                row[1] = addressee if addressee != row[0] else -1
        return fixed

    def _decide(self, turns: Sequence[Turn], fixed: Ints, closed: bool) -> Iterator[Role]:
        """The roles of the outermost turns."""
        if self._is_lone:
            return (find_lone_role(self.resolution, turn) for turn in turns if turn.outer < 0)
        exchange = Exchange(self.resolution.survey, turns)
        evidence = Evidence(self.presence, exchange, fixed[exchange.numbers], closed=closed)
        found = decide(evidence, self._weights.dialogue, self._weights.calibration)
        return map(Role, found.speakers.tolist(), found.addressees.tolist(), found.chances.tolist())

    def find_roles(self, turns: Sequence[Turn], *, closed: bool = False) -> list[Role]:
        """A role for each turn. With `closed`, the outermost ones go to the given cast alone."""
        if len(self.resolution.people.table) == FIRST:
            return [Role()] * len(turns)
        fixed = self._find_fixed(turns)
        outermost = self._decide(turns, fixed, closed)
        roles: list[Role] = []
        voices: list[Role | None] = []
        for turn, (speaker, addressee) in zip(turns, fixed.tolist(), strict=True):
            voice = voices[turn.outer] if turn.outer >= 0 else None
            role = (
                next(outermost)
                if turn.outer < 0
                else find_role(self.resolution, turn, roles[turn.outer], voice)
            )
            if speaker >= 0:
                role = role._replace(speaker=speaker if speaker != STRANGER else -1, chance=1.0)
            roles.append(role._replace(addressee=addressee) if addressee >= 0 else role)
            voices.append(roles[-1] if turn.stretch.type == DIRECT else voice)
        return roles

    def list_speakers(self, turn: Turn, role: Role) -> list[int]:
        if role.speaker < 0:
            return []
        return [role.speaker, *find_fellows(self.resolution, turn, role.speaker)]

    def apply(self, turn: Turn, role: Role, ids: dict[int, str]) -> Stretch:
        """A copy of the turn's stretch with the role, as far as `ids` has its people."""
        speakers = self.list_speakers(turn, role) if role.speaker in ids else []
        by, to = ([ids[p] for p in people if p in ids] for people in (speakers, [role.addressee]))
        stretch = with_people(turn.stretch, by, to, role.chance)
        if stretch.characters and SPEAKERS not in stretch.manual:
            stretch.speakers = reconcile_speakers(self.resolution, turn, role.speaker)
        return stretch


def _attribute(
    text: Text, turns: Sequence[Turn], given: Sequence[Character], weights: Weights
) -> tuple[Resolution, dict[int, Character], list[Stretch]]:
    """The cast is by the people's numbers, the one with most words first."""
    attributor = Attributor(text, turns, given, weights)
    roles = attributor.find_roles(turns)
    spoken: Counter[int] = Counter()
    other: Counter[int] = Counter()
    before = numpy.append(0, text.is_word.cumsum()).tolist()
    for turn, role in zip(turns, roles, strict=True):
        is_speech = turn.stretch.type == DIRECT and turn.outer < 0
        for person in attributor.list_speakers(turn, role):
            (spoken if is_speech else other)[person] += before[turn.end] - before[turn.start]
        if role.addressee >= 0:
            other[role.addressee] += 0
    order = sorted(
        {*spoken, *other, *attributor.numbers.values()}, key=lambda p: (-spoken[p], -other[p], p)
    )
    cast = name_people(attributor.resolution, order)
    ids = {person: character.id for person, character in cast.items()}
    attributed = [
        attributor.apply(turn, role, ids) for turn, role in zip(turns, roles, strict=True)
    ]
    used = {id for stretch in attributed for layer in CAST_LAYERS for id in getattr(stretch, layer)}
    kept = {p: cast[p] for p in order if ids[p] in used or ids[p] in attributor.numbers}
    return attributor.resolution, kept, attributed


def _attribute_beside(
    text: Text, turns: Sequence[Turn], given: Sequence[Character], weights: Weights
) -> tuple[list[Character], list[Stretch]]:
    """Attribute with a user's cast, which may leave out any number of people."""
    stretches = [turn.stretch for turn in turns]
    plain, found, first = _attribute(
        text, make_turns(text, without_characters(stretches)), [], weights
    )
    outsiders = Outsiders(plain, found, Resolution(text, turns, weights.vocabulary, given))
    settled = outsiders.find_settled(turns, first)
    for index in settled:
        stretches[index] = replace(
            stretches[index], characters=first[index].characters, character_score=1.0, addressees=[]
        )
    whole = [*given, *outsiders.without_claimed()]
    _, cast, attributed = _attribute(text, make_turns(text, stretches), whole, weights)
    for index in settled:
        attributed[index].character_score = first[index].character_score
    used = {id for stretch in attributed for layer in CAST_LAYERS for id in getattr(stretch, layer)}
    return [c for c in cast.values() if c.manual or c.id in used], attributed


def attribute(
    text: Text, stretches: Sequence[Stretch], given: Sequence[Character], weights: Weights
) -> tuple[list[Character], list[Stretch]]:
    """The cast, the one with most words first, and a copy of each stretch with its characters.

    `given` must hold everyone whom a given layer of a stretch names. If a model found some of
    them, as in a review, it is taken for the whole cast.
    """
    turns = make_turns(text, stretches)
    is_open = not given and not any(s.is_given(CHARACTERS) or s.manual for s in stretches)
    if is_open and is_one_sentence(text) and not may_show_speaker(text, turns):
        return [], without_characters(stretches)
    if given and all(character.manual for character in given):
        return _attribute_beside(text, turns, given, weights)
    _, cast, attributed = _attribute(text, turns, given, weights)
    return list(cast.values()), attributed
