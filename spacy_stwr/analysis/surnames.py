"""Find the full name for which a bare surname stands in other documents."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import dropwhile

from spacy_stwr.cast import GROUP, Character
from spacy_stwr.characters.engine import read_shipped_vocabulary
from spacy_stwr.characters.grammar import PARTICLES
from spacy_stwr.characters.vocabulary import TITLES, Sort
from spacy_stwr.formats.tables.user_table import match_key

_PARTICLES = {*PARTICLES, "der", "den"}

Words = tuple[str, ...]


class Surnames:
    """Knows the full names in some documents. A surname can join only one of the `speakers`.

    Any name with more than titles before that surname is a rival, also that of a `silent` one.
    """

    def __init__(self, speakers: Sequence[Character], silent: Iterable[Character] = ()) -> None:
        self._vocabulary = read_shipped_vocabulary()
        self._rivals: dict[str, set[Words]] = defaultdict(set)
        self._bearers: dict[Words, list[Character]] = defaultdict(list)
        for character in (*speakers, *silent):
            for words in self._list_full(character):
                self._rivals[words[-1]].add(words)
        for character in speakers:
            if self._is_personal(words := self._without_titles(character.name), character):
                self._bearers[words].append(character)

    def _sort(self, word: str) -> Sort:
        return self._vocabulary.look_up(word.rstrip(".")).sort

    def _without_titles(self, name: str) -> Words:
        words = match_key(name).split()
        titles = {*TITLES, Sort.PERSON}
        before = [*dropwhile(lambda w: w in _PARTICLES or self._sort(w) in titles, words[:-1])]
        # No list has every office, such as "Kanzlerkandidatin", but it stands before a first name.
        if [self._sort(word) == Sort.FIRST_NAME for word in before[:2]] == [False, True]:
            del before[0]
        return (*before, *words[-1:])

    def _is_personal(self, words: Words, character: Character) -> bool:
        """Anna Berg is a person's full name, and neither Deutsche Bank nor Effis Mutter is."""
        if len(words) < 2 or not _is_named(character):
            return False
        if (spelled := character.name.split())[-1].isupper() and not spelled[0].isupper():
            return False  # It ends in the abbreviation of a firm or party.
        first, last = self._sort(words[0]), self._sort(words[-1])
        return first == Sort.FIRST_NAME or first == last == Sort.UNKNOWN

    def _list_full(self, character: Character) -> set[Words]:
        """Of its other names, only personal ones count: a text has many slips among them."""
        others = map(self._without_titles, character.names)
        found = {words for words in others if self._is_personal(words, character)}
        own = self._without_titles(character.name)
        return {own} if len(own) > 1 else found

    def complete(self, character: Character, cast: Sequence[Character]) -> str:
        """The one full name for which a character's name can stand, or else that name itself.

        It cannot stand for someone of another gender, or for someone else in its own `cast`.
        """
        *before, surname = match_key(character.name).split() or [""]
        if not (_is_named(character) and _PARTICLES.issuperset(before)):
            return character.name
        # Its own document may have the full name, though too seldom to show it.
        rivals = self._list_full(character) or self._rivals.get(surname, set())
        if len(rivals) != 1 or (words := next(iter(rivals)))[-1] != surname:
            return character.name
        bearers = self._bearers.get(words, [])
        genders = {bearer.gender for bearer in bearers} - {None}
        is_other = character.gender and genders and character.gender not in genders
        if not bearers or is_other or any(self._without_titles(c.name) == words for c in cast):
            return character.name
        return min((bearer.name for bearer in bearers), key=lambda name: (len(name), name))


def _is_named(character: Character) -> bool:
    is_described = character.name in character.descriptions and not character.names
    return not (is_described or character.gender == GROUP)
