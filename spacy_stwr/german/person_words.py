"""The shipped lists of first names and of titles such as "Frau", "Mutter" and "Präsident"."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

_LISTS = Path(__file__).parent.parent / "data" / "character_words"
COMMON = ("first_names", "titles")


def read_person_words(lists: Iterable[str] = COMMON) -> Iterator[tuple[str, str, str]]:
    """Each word with its gender, and its category. A common first name has none."""
    for name in lists:
        content = (_LISTS / f"{name}.txt").read_text("utf-8")
        for heading, words in re.findall(r"\[(.*)\]([^\[]*)", content):
            gender, _, category = heading.partition(" ")
            yield from ((word, gender, category) for word in words.split())
