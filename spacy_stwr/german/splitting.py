"""Cut a text into words and punctuation marks, however people have written or typed them."""

import re

import numpy

from spacy_stwr.arrays import Ints
from spacy_stwr.german.spelling import normalize

_LETTERS = r"[^\W_]+"
_JOINT = (
    r"[\u0300-\u036f\u200c\u200d\u2060\ufeff]+|[¬\u00ad]\s*(?=[^\W_])"
    # A hyphen at a line end joins, except in "Haus- und Hofmeister".
    r"|[-‐⸗=][ \t]*(?:\r\n?|\n)[ \t]*(?!(?:und|oder|bis|sowie)\b)(?=[a-zäöüßſ])"
    # Student:innen, Lehrer*in, Bürger/-innen, jede:r.
    r"|[:*_·/]-?(?=innen|(?<![\de].)in\b)|[:*](?=[ern]\b)"
)
# Print spaces out the letters of a word for emphasis, but not those of a ligature.
_GAP = r"(?:[ \u00a0\u2009\u202f]|[ \t]*\r?\n[ \t]*)"
_SPACED = (
    rf"(?<![\w'’])[^\W\d_]\b(?:(?:{_GAP}(?:ch|ck|tz|[sſ]t|[aou][\u0308\u0364]|[a-zäöüßſ])(?!\w)){{2,}}"
    rf"|(?:{_GAP}[A-ZÄÖÜ](?!\w)){{3,}})"
)
_PATTERN = (
    rf"{_SPACED}|{_LETTERS}(?:(?:{_JOINT})[^\W_]*)*"
    r"|[–—―‒]+|--+|…+|\.(?:(?:[ \t]|[ \t]*\r?\n[ \t]*)?\.)+|(?<![^\s:(]),,|''|``|‚‚|‘‘|’’|>>|<<"
    r"|[^\w\s\u00ad\u200b-\u200f\u2060\ufeff]"
)
_WORD, _WORD_OR_DOUBLED = re.compile(f"({_PATTERN})"), re.compile(f'(""|{_PATTERN})')


def split_forms(text: str) -> tuple[list[str], Ints, Ints]:
    """Each word's normalised form, its first character and its end.

    A cell of a CSV file doubles its straight marks. Where most are doubled, two are one.
    """
    is_doubled = 4 * text.count('""') > text.count('"')
    parts = (_WORD_OR_DOUBLED if is_doubled else _WORD).split(text)
    edges = numpy.fromiter(map(len, parts), numpy.int64, len(parts)).cumsum()
    return list(map(normalize, parts[1::2])), edges[:-1:2].copy(), edges[1::2].copy()
