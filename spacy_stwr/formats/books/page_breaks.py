"""Decide whether a page break or note with no space around it is inside a word.

Some editions write both `Ge<pb/>schichte` and `aus dem Dunkel<pb/>sich erhob`. The vocabulary of
the rest of the book distinguishes the two cases.
"""

import re
from collections import Counter

# Combining marks, such as the e of "muͤde", which Python's \w does not match.
ACCENTS = "\u0300-\u036f"
# "12", "[S. 12]", "– xii –", "Seite 3 von 20", "[12a]".
_NUMBER = r"(?:\d+ ?[a-z]?|(?-i:[ivxlc]+|[IVXLC]+))"
PAGE_NUMBER = re.compile(
    r"[-–—\s\[({|/*·]*(?:(?:Seite|S|Page|Pg|p|Blatt|Bl|fol|Sp)\.?\s*)?"
    rf"{_NUMBER}(?:\s*(?:[-–/,.:]|von|of)\s*{_NUMBER})?[-–—\s\])}}|/*·.]*",
    re.I,
)

_ACCENT = re.compile(f"[{ACCENTS}]")
_WORD = re.compile(r"[^\W\d_]+")
_SUFFIX = re.compile(r"(?:heit|keit|schaft|ung|lich|isch|sam|bar|te|de|ge|ne|re|e)(?:e?[nmrs]|e)?")
_STARTS_WORD = re.compile(r"[„»«‚›(\"]?\w")
# Common words, which a very short text may not contain.
_COMMON = re.compile(
    r"d(?:er|ie|as|em|aß|ass)|eine[mnrs]?|und|oder|aber|sich|sie|ihm|ihn|ist|war|nicht|von|im|ob"
)


class Vocabulary:
    """The words of a text, except those next to the given marker."""

    def __init__(self, text: str, mark: str) -> None:
        whole = re.compile(rf"(?<![\w{mark}])[^\W\d_]+(?![\w{mark}])")
        self.counts = Counter(word[0] for word in whole.finditer(_ACCENT.sub("", text)))

    def _knows(self, word: str) -> bool:
        return word in self.counts or _COMMON.fullmatch(word) is not None

    def needs_space(self, before: str, after: str) -> bool:
        """Whether two runs of characters, neither with white space, are separate words."""
        before, after = _ACCENT.sub("", before), _ACCENT.sub("", after)
        if not re.search(r"\w", before) or not _STARTS_WORD.match(after):
            return False
        if not (before[-1].isalpha() and after[0].islower()):
            in_capitals = before[-2:].isupper() and after[:2].isupper()
            in_number = before[-1].isdigit() and after[0].isdigit()
            return not (in_capitals or in_number)
        left, right = _WORD.findall(before)[-1], _WORD.findall(after)[0]
        if self._knows(left + right):
            return False
        if self._knows(right):
            return self._knows(left) or self._knows(left.lower()) or len(left) > 3
        is_compound = left[0].isupper() and self._knows(right.capitalize())
        return self._knows(left) and not is_compound and not _SUFFIX.fullmatch(right)
