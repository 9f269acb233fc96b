"""Make one spelling out of the many in which a word is printed, typed or encoded."""

import re
import unicodedata
from functools import lru_cache

DASH, ELLIPSIS = "–", "..."

_SUPERSCRIPT_E = re.compile("([aouAOU])\u0364")
_LETTERS = str.maketrans({"ꝛ": "r", "ʒ": "z", "ẞ": "SS"})
_INVISIBLE = re.compile(r"[-‐¬⸗=:*_·/\s\u00ad\u200b-\u200d\u2060\ufeff]")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_FOLDS = [
    (re.compile(old), new)
    for old, new in [
        ("th", "t"),
        ("ey", "ei"),
        ("ph", "f"),
        (r"c(?=[aoulrt])", "k"),
        (r"c(?=[ei])", "z"),
        (r"(?<=\w{3})ier(?=(t|en|te|ten|end|ung)$)", "ir"),
        (r"niss$", "nis"),
        (r"^j(?=[hmnc])", "i"),
        (r"^giebt$", "gibt"),
        (r"\d", "0"),
    ]
]
# Most words need none of the folds, and one search says so.
_ANY_FOLD = re.compile("|".join(old.pattern for old, _ in _FOLDS))
_MODERNISATIONS = [
    (re.compile(old), new)
    for old, new in [
        ("ß", "ss"),
        (r"(?<=[tT])h", ""),
        ("ey", "ei"),
        (r"(?<=\w{3})ir(?=(t|en|te|ten|ter|tes|end|ung)$)", "ier"),
        (r"c(?=[aoulrt])", "k"),
        (r"^C(?=[aoulr])", "K"),
        (r"c(?=[ei])", "z"),
        (r"^J(?=[hmnc])", "I"),
        (r"niss$", "nis"),
        (r"(?<=g)ieb(?=t$)", "ib"),
        ("ae", "ä"),
        ("oe", "ö"),
        (r"(?<![aeq])ue", "ü"),
        ("Ae", "Ä"),
        ("Oe", "Ö"),
        ("Ue", "Ü"),
        ("ss", "ß"),
    ]
]


@lru_cache(maxsize=2**17)
def normalize(word: str) -> str:
    """Undo what is only typography: long s, superscript e, NFD, ligatures, hyphenation."""
    if word[0] in "–—―‒" or word.startswith("--"):
        return DASH
    if word[0] == "…" or (word[0] == "." and len(word) > 1):
        return ELLIPSIS
    if not word[0].isalnum() or (word.isascii() and word.isalnum()):
        return word
    word = _SUPERSCRIPT_E.sub("\\1\u0308", _INVISIBLE.sub("", word))
    return unicodedata.normalize("NFKC", word).translate(_LETTERS)


def fold(word: str) -> str:
    """A lower-case key that old and new spellings share (Thür, Tuer, Tür). It is not a word."""
    key = word.lower().translate(_UMLAUTS)
    for old, new in _FOLDS if _ANY_FOLD.search(key) else ():
        key = old.sub(new, key)
    return key


def modern_spellings(word: str) -> list[str]:
    """The word, and then what it may be in today's spelling. Some of the guesses are not words."""
    spellings = [word.capitalize() if word.isupper() and len(word) > 3 else word]
    for old, new in _MODERNISATIONS:
        if len(spellings) < 16:
            spellings += [old.sub(new, known) for known in spellings if old.search(known)]
    return list(dict.fromkeys(spellings))
