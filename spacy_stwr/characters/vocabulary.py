"""Look up the category and the gender of a capitalised word, regardless of its context."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from spacy_stwr.german.person_words import COMMON, read_person_words
from spacy_stwr.german.spelling import fold

# Genders are numbers here, so that they can be weighed: the sign is the gender, and 0 unknown.
SHE, HE = 1, -1
_GENDERS = {"female": SHE, "male": HE, "unknown": 0}
_THING_ENDING = re.compile(r"\w{3}(ung|heit|keit|schaft|tion|taet|ismus|nis|tum)(en|s|se)?$")
# In characters: the minimum lengths of a compound's last part and of its first part.
_LAST_PART, _FIRST_PART = 4, 3


class Category(StrEnum):
    UNKNOWN = "unknown"
    WORD = "word"  # No noun. With a gender, it is also a first name, as "malte" is.
    THING = "thing"
    PLACE = "place"
    ANIMAL = "animal"
    INSTITUTION = "institution"
    FIRST_NAME = "first_name"
    RARE_NAME = "rare_name"  # A first name somewhere in the world.
    SURNAME = "surname"
    PERSON = "person"
    PEOPLE = "people"
    ADJECTIVE = "adjective"  # "der Alte", "die Alte": the article gives the gender.
    # The rest are titles: nouns for people that are never names.
    ADDRESS = "address"
    KIN = "kin"
    GENERIC = "generic"
    RANK = "rank"


TITLES = frozenset({Category.ADDRESS, Category.KIN, Category.GENERIC, Category.RANK})
PERSONS = TITLES | {Category.PERSON, Category.PEOPLE, Category.ADJECTIVE}
# Nouns that may mean nearly anyone.
VAGUE = frozenset({Category.ADDRESS, Category.GENERIC, Category.ADJECTIVE})
_INFLECTED = TITLES | {Category.PERSON, Category.ADJECTIVE}
_IN_COMPOUNDS = PERSONS | {Category.THING, Category.ANIMAL, Category.INSTITUTION}


class Entry(NamedTuple):
    """`lemma` is the key of the word without its ending; `stem` that of a compound's last part."""

    category: Category
    gender: int = 0
    lemma: str = ""
    stem: str = ""


@lru_cache(maxsize=2**17)
def make_key(form: str) -> str:
    """A key that all spellings of a word share: Carl and Karl, Rath and Rat, Dörr and Doerr."""
    return fold(form)


def read_word_lists(lists: Iterable[str] = COMMON) -> Iterator[tuple[str, tuple[str, int]]]:
    """The keys of the listed words, each with its category and gender."""
    for word, gender, category in read_person_words(lists):
        yield make_key(word), (category or Category.FIRST_NAME.value, _GENDERS[gender])


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """`words` holds a category and a gender for each key."""

    words: Mapping[str, tuple[str, int]]

    def _exactly(self, key: str) -> Entry | None:
        found = self.words.get(key)
        return Entry(Category(found[0]), found[1], key, key) if found else None

    def _inflected(self, key: str) -> Entry | None:
        """A person's noun, whatever its case: "Grafen" is "Graf", and "Alten" is "Alte"."""
        own = self._exactly(key)
        if own and own.category not in (
            Category.THING,
            Category.WORD,
            Category.PEOPLE,
            Category.RARE_NAME,
        ):
            return own._replace(lemma="herr", stem="herr") if key == "herrn" else own
        for ending, rest in [("n", ""), ("en", ""), ("s", ""), ("es", ""), ("er", "e")]:
            base = self._exactly(key.removesuffix(ending) + rest) if key.endswith(ending) else None
            if base and base.category in (_INFLECTED if not rest else {Category.ADJECTIVE}):
                return base
        return own

    @lru_cache(maxsize=2**16)  # noqa: B019 (a process has one vocabulary, or few)
    def look_up(self, form: str) -> Entry:
        """An unlisted compound gets the entry of its last part, which is then its `stem`."""
        key = make_key(form)
        if found := self._inflected(key):
            return found
        first, hyphen, last = key.rpartition("-")
        if hyphen and (found := self._inflected(last)) and found.category != Category.WORD:
            return found._replace(lemma=f"{first}-{found.lemma}")
        if key.endswith("in") and (male := self._exactly(key[:-2])) and male.category in _INFLECTED:
            return Entry(
                Category.RANK if male.category in TITLES else Category.PERSON, SHE, key, key
            )
        for cut in range(_FIRST_PART, len(key) - _LAST_PART + 1):
            found = self._inflected(key[cut:])
            if found and found.category in _IN_COMPOUNDS:
                category = (
                    Category.PERSON
                    if found.category in TITLES - {Category.RANK}
                    else found.category
                )
                return found._replace(category=category, lemma=key[:cut] + found.lemma)
        if re.search(r"\w{3}(er|ist|ent|ant|or|rat|raet)in$", key):
            return Entry(Category.PERSON, SHE, key, key[-6:])
        return Entry(Category.THING if _THING_ENDING.search(key) else Category.UNKNOWN, 0, key, key)
