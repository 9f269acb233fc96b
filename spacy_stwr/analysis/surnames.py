"""Match a surname, or a name with titles, to a full name in other documents."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import dropwhile

from spacy_stwr.cast import FEMALE, GROUP, MALE, Character
from spacy_stwr.characters.engine import read_shipped_vocabulary
from spacy_stwr.characters.grammar import PARTICLES
from spacy_stwr.characters.vocabulary import HE, SHE, TITLES, Category
from spacy_stwr.formats.tables.user_table import match_key

_PARTICLES = {*PARTICLES, "der", "den"}
# The vocabulary does not recognise these as words for people.
_OFFICES = ("abgeordnete", "vorsitzende", "beauftragte")
_GENDERS = {SHE: FEMALE, HE: MALE}

Words = tuple[str, ...]


class Surnames:
    """An index of full names. A surname can be joined only with one of the `speakers`.

    Any other full name with that surname makes it ambiguous, even that of a `silent` character.
    """

    def __init__(self, speakers: Sequence[Character], silent: Iterable[Character] = ()) -> None:
        self._vocabulary = read_shipped_vocabulary()
        self._full_names: dict[str, set[Words]] = defaultdict(set)
        self._speakers_by_name: dict[Words, list[Character]] = defaultdict(list)
        for character in (*speakers, *silent):
            for words in self._list_full(character):
                self._full_names[words[-1]].add(words)
        for character in speakers:
            if self._is_personal(words := self._without_titles(character.name), character):
                self._speakers_by_name[words].append(character)

    def _category(self, word: str) -> Category:
        is_office = word.removesuffix("r").endswith(_OFFICES)
        category = (
            Category.RANK if is_office else self._vocabulary.look_up(word.rstrip(".")).category
        )
        return Category.UNKNOWN if category in (Category.SURNAME, Category.RARE_NAME) else category

    def _without_titles(self, name: str) -> Words:
        words = match_key(name).split()
        titles = {*TITLES, Category.PERSON}
        before = [*dropwhile(lambda w: w in _PARTICLES or self._category(w) in titles, words[:-1])]
        # No list has every office, such as "Kanzlerkandidatin", but an office precedes a first
        # name.
        if [self._category(word) == Category.FIRST_NAME for word in before[:2]] == [False, True]:
            del before[0]
        return (*before, *words[-1:])

    def _is_title(self, word: str) -> bool:
        """A compound counts as a title only if it is a rank: Friedemann is a first name."""
        entry = self._vocabulary.look_up(word.rstrip("."))
        is_occupation = entry.category == Category.PERSON and entry.lemma == entry.stem
        return self._category(word.casefold()) in TITLES or is_occupation

    def _without_sure_titles(self, name: str) -> Words:
        """Unlike `_without_titles`, this keeps every word that may be an unknown first name."""
        words = match_key(name).split()
        return (*dropwhile(lambda w: w in _PARTICLES or self._is_title(w), words[:-1]), *words[-1:])

    def _find_gender(self, character: Character) -> str | None:
        """The character's gender, or else that of a title or a first name."""
        entries = map(self._vocabulary.look_up, character.name.split()[:-1])
        signs = (
            e.gender
            for e in entries
            if e.gender and e.category not in (Category.WORD, Category.RARE_NAME)
        )
        return character.gender or next(map(_GENDERS.get, signs), None)

    def _genders_match(self, character: Character, other: Character) -> bool:
        return len({self._find_gender(character), self._find_gender(other)} - {None}) < 2

    def _is_personal(self, words: Words, character: Character) -> bool:
        """Whether this is a personal name: Anna Berg is, Deutsche Bank and Effis Mutter are not."""
        if len(words) < 2 or not _is_named(character):
            return False
        if (spelled := character.name.split())[-1].isupper() and not spelled[0].isupper():
            return False  # It ends in the abbreviation of a firm or party.
        first, last = self._category(words[0]), self._category(words[-1])
        return first == Category.FIRST_NAME or first == last == Category.UNKNOWN

    def _list_full(self, character: Character) -> set[Words]:
        """The character's full names. Aliases are often wrong, so only personal names count."""
        others = map(self._without_titles, character.names)
        found = {words for words in others if self._is_personal(words, character)}
        own = self._without_titles(character.name)
        return {own} if len(own) > 1 else found

    def _find_by_surname(self, character: Character, cast: Sequence[Character]) -> list[Character]:
        surname = match_key(character.name).split()[-1]
        # Its own document may have the full name, though too seldom to show it.
        full_names = self._list_full(character) or self._full_names.get(surname, set())
        if len(full_names) != 1 or (words := next(iter(full_names)))[-1] != surname:
            return []
        others = ((c, self._without_titles(c.name)) for c in cast if c is not character)
        if any(
            n == words or (n == (surname,) and self._genders_match(character, c)) for c, n in others
        ):
            return []
        # "Frau Dörr" must not be joined with someone who may be a man.
        is_sure = not any(map(self._is_title, character.name.split()[:-1]))
        is_sure |= not self._find_gender(character)
        return [c for c in self._speakers_by_name.get(words, []) if is_sure or self._find_gender(c)]

    def complete(self, character: Character, cast: Sequence[Character]) -> str:
        """The character's full name if exactly one fits, or else the name unchanged.

        A name is never joined with someone of another gender, and a surname is never joined with
        another character of its own `cast`.
        """
        words = self._without_sure_titles(character.name)
        if not (words and _is_named(character)):
            return character.name
        if len(words) == 1:
            candidates = self._find_by_surname(character, cast)
        else:
            candidates = self._speakers_by_name.get(self._without_titles(character.name), [])
            candidates = [c for c in candidates if self._without_sure_titles(c.name) == words]
        names = (c.name for c in candidates if self._genders_match(character, c))
        return min(names, key=lambda name: (len(name), name), default=character.name)


def _is_named(character: Character) -> bool:
    is_described = character.name in character.descriptions and not character.names
    return not (is_described or character.gender == GROUP)
