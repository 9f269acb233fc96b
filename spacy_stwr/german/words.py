"""A text as the engines see it: normalised words, whatever the pipeline's tokenizer did."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy

from spacy_stwr.arrays import Bools, Ints
from spacy_stwr.german import quotes
from spacy_stwr.german.blank_lines import BLANK_LINES
from spacy_stwr.german.spelling import DASH, normalize
from spacy_stwr.schema import Extent

SENTENCE_ENDS = frozenset(".!?")
# The forms that print sets without a space before them, and without one after them.
CLINGS_LEFT, CLINGS_RIGHT = {*",.;:!?)]", quotes.CLOSING}, {*"([", quotes.OPENING}

_LETTERS = r"[^\W_]+"
_JOINT = (
    r"[\u0300-\u036f\u200b-\u200d\u2060\ufeff]+|[¬\u00ad]\s*(?=[^\W_])"
    # A hyphen at a line end joins, except in "Haus- und Hofmeister".
    r"|[-‐⸗=][ \t]*(?:\r\n?|\n)[ \t]*(?!(?:und|oder|bis|sowie)\b)(?=[a-zäöüßſ])"
)
_WORD = re.compile(
    rf"({_LETTERS}(?:(?:{_JOINT})[^\W_]*)*"
    r"|[–—―‒]+|--+|…+|\.(?:(?:[ \t]|[ \t]*\r?\n[ \t]*)?\.)+|(?<![^\s:(]),,|''|``|‚‚|‘‘|’’|>>|<<"
    r"|[^\w\s\u00ad\u200b-\u200f\u2060\ufeff])"
)
_AMBIGUOUS = {"-", *quotes.FAMILY}
_WHEN_NO_MARK = {"‚": ",", **dict.fromkeys(["»", "«", "›", "‹", ">>", "<<"], "*")}


@dataclass
class Words:
    """The words and punctuation marks of `text`, with their offsets in characters.

    In `forms`, every opening quotation mark is „ and every closing one “. `quotations` are the
    paired marks with what lies between them, counted in words. `single` flags the single marks.
    """

    text: str
    forms: list[str]
    starts: Ints
    ends: Ints
    quotations: list[Extent]
    single: Bools

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def _distinct(self) -> tuple[dict[str, int], Ints]:
        numbers = {form: number for number, form in enumerate(dict.fromkeys(self.forms))}
        return numbers, numpy.fromiter(map(numbers.get, self.forms), numpy.int64, len(self))

    def among(self, forms: frozenset[str] | set[str]) -> Bools:
        """Which words have one of these forms."""
        numbers, of_word = self._distinct
        chosen = numpy.zeros(len(numbers), dtype=bool)
        chosen[[numbers[form] for form in forms if form in numbers]] = True
        return chosen[of_word]

    @cached_property
    def is_word(self) -> Bools:
        """True for words and numbers, False for punctuation."""
        numbers, of_word = self._distinct
        return numpy.array([form[0].isalnum() for form in numbers], dtype=bool)[of_word]

    @cached_property
    def opens(self) -> Bools:
        return self.among({quotes.OPENING})

    @cached_property
    def closes(self) -> Bools:
        return self.among({quotes.CLOSING})

    @cached_property
    def ends_sentence(self) -> Bools:
        return self.among(SENTENCE_ENDS)

    @cached_property
    def depth(self) -> Ints:
        """How many pairs of quotation marks lie around each word; a mark is inside its pair."""
        steps = numpy.zeros(len(self) + 1, dtype=numpy.int64)
        for start, end in self.quotations:
            steps[start] += 1
            steps[end] -= 1
        return steps.cumsum()[:-1]

    @cached_property
    def paragraph_starts(self) -> Ints:
        """The words that follow a blank line, but for the first."""
        breaks = [match.end() for match in BLANK_LINES.finditer(self.text)]
        found = set(self.starts.searchsorted(breaks).tolist()) - {0, len(self)}
        return numpy.array(sorted(found), dtype=numpy.int64)

    def find(self, start_char: int, end_char: int) -> Extent:
        """The words that a range of characters touches."""
        start = int(self.ends.searchsorted(start_char, side="right"))
        return start, max(start, int(self.starts.searchsorted(end_char)))

    def characters(self, start: int, end: int) -> Extent:
        """The characters that a range of words covers."""
        return int(self.starts[start]), int(self.ends[end - 1])


def split_words(text: str) -> Words:
    """Split a text into words, join what hyphenation parted, and read its quotation marks."""
    parts = _WORD.split(text)
    edges = numpy.fromiter(map(len, parts), numpy.int64, len(parts)).cumsum()
    starts, ends = edges[:-1:2].copy(), edges[1::2].copy()
    forms = list(map(normalize, parts[1::2]))
    marks = quotes.find_marks(text, forms, starts.tolist(), ends.tolist())
    for index in [index for index, form in enumerate(forms) if form in _AMBIGUOUS]:
        if forms[index] != "-":
            forms[index] = _WHEN_NO_MARK.get(forms[index], quotes.APOSTROPHE)
        elif not text[max(starts[index] - 1, 0) : ends[index] + 1].strip(" \t\r\n-"):
            forms[index] = DASH
    single = numpy.zeros(len(forms), dtype=bool)
    for mark in marks:
        single[mark.index] = mark.is_single
        forms[mark.index] = quotes.OPENING if mark.opens else quotes.CLOSING
    return Words(text, forms, starts, ends, quotes.pair_marks(marks), single)
