"""Which labels name one speaker: "Hanna Reuter", "Reuter" and "HR"; "DER DICHTER" and "DICHTER"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Sequence
from itertools import pairwise

from spacy_stwr.german.turns.labels import ARTICLES

Key = tuple[str, ...]
# Stands for the name of an interviewer who has no label.
UNKNOWN = "?"
_INITIALS = re.compile(r"(?:[^\W\d]\.[ -]?)+")
# "Frau Miller" is not "Miller".
_SETS_APART = {"frau", "fräulein", "madame", "alte", "junge"}


def make_key(name: str) -> Key:
    """A name's words, whatever their case, without an article. "P. K." is one word, like "PK"."""
    name = unicodedata.normalize("NFKC", name).casefold()
    words = (re.sub(r"\W", "", name) if _INITIALS.fullmatch(name) else name).split()
    return tuple(words[1:] if words[1:] and words[0] in ARTICLES else words)


def split_names(name: str, speakers: Container[Key]) -> list[str]:
    """The two names in "Anna und Karl", if each has turns of its own."""
    if name == UNKNOWN:
        return []
    parts = re.split(" (?:und|UND|&) ", name)
    return parts if all(make_key(part) in speakers for part in parts) else [name]


def _make_initials(key: Key) -> str:
    """A shortened title such as "Dr." is not part of them."""
    return "".join(word[0] for word in key if len(word) < 3 or word[-1] != ".")


def is_short_for(short: Key, full: Key) -> bool:
    """Whether a name is the beginning or the end of another, or its initials."""
    if len(short) >= len(full) or _SETS_APART & ({*full} - {*short}):
        return False
    return short in (full[: len(short)], full[-len(short) :], (_make_initials(full),))


def is_same(name: str, other: str) -> bool:
    """Whether two names may be one speaker's."""
    short, full = sorted(map(make_key, (name, other)), key=len)
    return short == full or is_short_for(short, full)


def join_names(names: Sequence[str]) -> dict[str, Key]:
    """For each of the turns' names, the key of the one fullest name that it can stand for.

    Two names that answer each other are two speakers.
    """
    keys = {name: make_key(name) for name in dict.fromkeys(names)}
    neighbours = {frozenset(pair) for pair in pairwise(map(keys.get, names))}
    bearers: dict[str, set[Key]] = defaultdict(set)
    for key in keys.values():
        for word in (*key, _make_initials(key)):
            bearers[word].add(key)
    joined = {}
    for name, key in keys.items():
        fuller = [
            other
            for other in min((bearers[word] for word in key), key=len)
            if is_short_for(key, other) and "und" not in other and {key, other} not in neighbours
        ]
        fullest = [one for one in fuller if not any(is_short_for(one, other) for other in fuller)]
        joined[name] = fullest[0] if len(fullest) == 1 else key
    return joined
