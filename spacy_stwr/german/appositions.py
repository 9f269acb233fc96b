"""Recognise an apposition between commas, as in "Berg, ein junger Arzt, sagte"."""

import re
from collections.abc import Sequence

_OPENING = re.compile(r" (, (?:eine?|der|die|das)(?: \w+e[rs]?){0,2})$")
LONGEST_OPENING = 4


def count_opening(before: Sequence[str], after: Sequence[str]) -> int:
    """How many words lead to an apposition's noun, from its comma on, or 0 if it is none.

    `before` are the words before the noun, and `after` is the one that follows it.
    """
    match = list(after) == [","] and _OPENING.search(" ".join(before))
    return len(match[1].split()) if match else 0
