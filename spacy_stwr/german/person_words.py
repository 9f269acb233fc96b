"""The shipped lists of first names and of titles such as "Frau", "Mutter" and "Präsident"."""

import re
from collections.abc import Iterator
from pathlib import Path

_LISTS = Path(__file__).parent.parent / "data" / "character_words"


def read_person_words() -> Iterator[tuple[str, str, str]]:
    """Each word with its gender, and with the sort of title that it is. A first name has none."""
    for name in ("first_names", "titles"):
        content = (_LISTS / f"{name}.txt").read_text("utf-8")
        for heading, words in re.findall(r"\[(.*)\]([^\[]*)", content):
            gender, _, sort = heading.partition(" ")
            yield from ((word, gender, sort) for word in words.split())
