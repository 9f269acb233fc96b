"""Recognise an apposition between commas, as in "Berg, ein junger Arzt, sagte"."""

import re
from collections.abc import Sequence

_OPENING = re.compile(r", (?:eine?|der|die|das)(?: \w+e[rs]?){0,2}")


def is_apposition(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether a noun is one, given the words since the previous noun and the word after it."""
    return list(after) == [","] and bool(_OPENING.fullmatch(" ".join(before)))
