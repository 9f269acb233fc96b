"""Guess the gender from a speaker's label, because a play has no narration that shows it."""

import re
from functools import cache

from spacy_stwr.cast import FEMALE, MALE
from spacy_stwr.characters.vocabulary import HE, SHE, make_key, read_word_lists

_FEMININE = re.compile(r"\w{3,}(?:er|ist|ent|or)in")


@cache
def _read_genders() -> dict[str, int]:
    return {key: gender for key, (_, gender) in read_word_lists()}


def find_listed_gender(label: str) -> str | None:
    """Decide by the article "der", or by the first word that is a title or a first name."""
    for key in map(make_key, label.split()):
        gender = SHE if _FEMININE.fullmatch(key) else _read_genders().get(key)
        # "Junge" is listed as a male noun, but is an adjective in "DIE JUNGE FRAU".
        if key == "der" or (gender == HE and not label.lower().startswith(("die ", "das "))):
            return MALE
        if gender == SHE:
            return FEMALE
    return None
