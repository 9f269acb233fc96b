"""Find which characters of a long list a short text may mention.

Without this index, the time for a table of articles would be proportional to the number of articles
times the length of the list.
"""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise

from spacy_stwr.german.spelling import fold, normalize
from spacy_stwr.schema import Record

_WORD = re.compile(r"[^\W_][\w\u0300-\u036f]*")
# A text gets the whole list if the list is this short, or has one entry per this many characters.
_FEW, _CHARACTERS_FOR_EACH = 8, 200
# In letters: "Alten" and "Mariens" are found as "Alte" and "Marie".
_LONGEST_ENDING = 3
_STOP_WORDS = {"der", "die", "das", "des", "ein", "eine", "von", "und"}


def _list_keys(texts: Iterable[str]) -> set[str]:
    """Each word and each pair of words, in any spelling."""
    keys: set[str] = set()
    for text in texts:
        words = [fold(normalize(word)) for word in _WORD.findall(text)]
        keys.update(words, map(" ".join, pairwise(words)))
    return keys


class NameIndex:
    """`aliases` has all names, descriptions and ids of each entry."""

    def __init__(self, aliases: Mapping[str, Iterable[str]]) -> None:
        self._entries = set(aliases)
        self._by_key: dict[str, set[str]] = {}
        for entry, own in aliases.items():
            for key in _list_keys(own):
                self._by_key.setdefault(key, set()).add(entry)

    def find(self, record: Record) -> set[str]:
        """The entries that may be in a record's text or cast."""
        if len(self._entries) <= max(_FEW, len(record.text) // _CHARACTERS_FOR_EACH):
            return self._entries
        return self.find_named(record)

    def find_named(self, record: Record) -> set[str]:
        """The entries of which a word is in a record's text or cast."""
        if not self._entries:
            return set()
        keys = _list_keys([record.text, *(x for c in record.cast or () for x in (c.id, c.name))])
        stems = {key[: len(key) - ending] for key in keys for ending in range(_LONGEST_ENDING + 1)}
        found = (self._by_key.get(stem, set()) for stem in stems - _STOP_WORDS)
        # A word that many entries share, such as a first name, does not identify any of them.
        return {entry for entries in found if len(entries) <= _FEW for entry in entries}
