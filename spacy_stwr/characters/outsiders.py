"""Leave the people whom a user's cast does not name as they are without that cast.

The networks prefer a given character to a found one, and so a short cast would take over the
speeches of everybody else.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy

from spacy_stwr.arrays import Bools
from spacy_stwr.cast import Character
from spacy_stwr.characters.descriptions.resolution import Resolution
from spacy_stwr.characters.turns import Turn
from spacy_stwr.schema import CAST_LAYERS, Stretch

# Someone is named by a cast that claims this share of their mentions. Then it may part them.
_CLAIMED = 0.1
# In stretches: how far the dialogue is decided anew around a place where the user disagrees.
_REACH = 4


def _find_claimed(resolution: Resolution) -> Bools:
    """For each unit, and the unit -1: whether it has a name or noun that the given cast lists."""
    people, heads = resolution.people, resolution.describer.titles.claimed > 0
    is_claimed = (people.column("given") | heads)[people.of_mention]
    is_claimed[list(people.claimants)] = True
    return numpy.append(is_claimed, False)[resolution.survey.mention_at]


class Outsiders:
    """`plain` is the text as read without a cast, with its characters by their people's numbers.

    `listed` is the text as read with the user's cast.
    """

    def __init__(
        self, plain: Resolution, found: Mapping[int, Character], listed: Resolution
    ) -> None:
        self._is_claimed = _find_claimed(listed)
        given = [person.given for person in listed.people.table if person.given]
        calls = (call for c in given for call in (c.name, *c.names, *c.descriptions))
        self._taken = taken = {*map(str.casefold, calls), *(c.id for c in given)}
        # A name counts for whom it was taken to be an alias of, and a noun only for itself.
        own = numpy.where(plain.survey.is_named, plain.of_mention[:-1], plain.people.of_mention)
        size = len(plain.people.table)
        claimed = numpy.bincount(own, self._is_claimed[plain.survey.ends - 1], size)
        is_named = claimed > _CLAIMED * numpy.bincount(own, minlength=size)
        self.cast = [
            character
            for number, character in found.items()
            if not is_named[number] and taken.isdisjoint([character.id, character.name.casefold()])
        ]

    def find_settled(self, turns: Sequence[Turn], attributed: Sequence[Stretch]) -> list[int]:
        """The indexes of the stretches that keep the speaker whom they have without the cast."""
        ids = {character.id for character in self.cast}
        is_theirs = numpy.array([bool(s.characters) and ids >= {*s.characters} for s in attributed])
        is_settled = is_theirs.copy()
        for index, turn in enumerate(turns):
            is_set = any(map(turn.stretch.is_given, CAST_LAYERS))
            if is_set or (is_theirs[index] and self._is_claimed[turn.speaker]):
                is_settled[max(index - _REACH, 0) : index + _REACH + 1] = False
        return is_settled.nonzero()[0].tolist()

    def without_claimed(self) -> list[Character]:
        """Their cast, without the names and nouns that the user has given to others."""
        taken = self._taken
        return [
            replace(
                c,
                names=[name for name in c.names if name.casefold() not in taken],
                descriptions=[noun for noun in c.descriptions if noun.casefold() not in taken],
            )
            for c in self.cast
        ]
