"""A text as the engines see it: normalised words, whatever the pipeline's tokenizer did."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import accumulate, compress
from weakref import WeakKeyDictionary

import numpy
from spacy.tokens import Doc

from spacy_stwr.arrays import Bools, Ints
from spacy_stwr.german import quotes
from spacy_stwr.german.blank_lines import BLANK_LINES
from spacy_stwr.german.layout.headings import find_heading_lines
from spacy_stwr.german.layout.implied_marks import imply_after_headings, imply_from_markup
from spacy_stwr.german.layout.lines import Line, split_lines
from spacy_stwr.german.layout.pages import find_furniture
from spacy_stwr.german.spelling import DASH
from spacy_stwr.german.splitting import split_forms
from spacy_stwr.records import get_source, get_text
from spacy_stwr.schema import Extent

SENTENCE_ENDS = frozenset(".!?")
# The forms that print sets without a space before them, and without one after them.
CLINGS_LEFT, CLINGS_RIGHT = {*",.;:!?)]", quotes.CLOSING}, {*"([", quotes.OPENING}

_AMBIGUOUS = {"-", *quotes.FAMILY}
_WHEN_NO_MARK = {"‚": ",", **dict.fromkeys(["»", "«", "›", "‹", ">>", "<<"], "*")}
# In characters: of longer texts, only the last one's words are kept.
_SHORT = 2000


@dataclass
class Words:
    """The words and punctuation marks of `text`, with their offsets in characters.

    In `forms`, every opening quotation mark is „ and every closing one “. `quotations` are the
    paired marks with what lies between them, counted in words. `single` flags the single marks.
    A mark that the text only implies covers no character. Page numbers and running heads are no
    words. `headings` count words, and are in text order and apart.
    """

    text: str
    forms: list[str]
    starts: Ints
    ends: Ints
    quotations: list[Extent]
    single: Bools
    headings: list[Extent] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.forms)

    @property
    def parts(self) -> Sequence["Words"]:
        """The texts that these words are of. Only `join_words` makes more than one."""
        return [self]

    @cached_property
    def edges(self) -> list[int]:
        """Where each part begins, and where the last one ends."""
        return [0, *accumulate(map(len, self.parts))]

    @cached_property
    def bounds(self) -> tuple[Ints, Ints]:
        """For each word, the start and the end of its part."""
        edges = numpy.array(self.edges)
        lengths = edges[1:] - edges[:-1]
        return edges[:-1].repeat(lengths), edges[1:].repeat(lengths)

    def shift(self, values: numpy.ndarray, by: int) -> numpy.ndarray:
        """For each word, the value `by` words earlier in its part (later, if negative), or 0."""
        places = numpy.arange(-by, len(self) - by)
        is_inside = places >= self.bounds[0] if by > 0 else places < self.bounds[1]
        return values.take(places, mode="clip") * is_inside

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
    def is_implied(self) -> Bools:
        return self.starts == self.ends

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
        found = set(self.starts.searchsorted(breaks).tolist() if breaks else ()) - {0, len(self)}
        return numpy.array(sorted(found), dtype=numpy.int64)

    def find(self, start_char: int, end_char: int) -> Extent:
        """The words that a range of characters touches, with the implied marks around them."""
        start = int(self.ends.searchsorted(start_char, side="right"))
        end = int(self.starts.searchsorted(end_char))
        while 0 < start < end and self.is_implied[start - 1] and self.opens[start - 1]:
            start -= 1
        while start < end < len(self) and self.is_implied[end] and self.closes[end]:
            end += 1
        return start, max(start, end)

    def characters(self, start: int, end: int) -> Extent:
        """The characters that a range of words covers."""
        return int(self.starts[start]), int(self.ends[end - 1])


def _split_without(
    text: str, furniture: Collection[Line], headings: Iterable[Sequence[int]]
) -> tuple[list[str], Ints, Ints]:
    """What markup shows to be a heading stays, though it may look like a page number."""
    forms, starts, ends = split_forms(text)
    if not furniture:
        return forms, starts, ends
    kept = numpy.ones(len(forms), dtype=bool)
    for line in furniture:
        kept[slice(*starts.searchsorted(line[:2]))] = False
    for extent in headings:
        kept[slice(*starts.searchsorted(extent))] = True
    return list(compress(forms, kept.tolist())), starts[kept], ends[kept]


def _find_marks(text: str, forms: list[str], starts: Ints, ends: Ints) -> list[quotes.Mark]:
    """This also tells dashes from hyphens in `forms`, and makes apostrophes of all marks."""
    marks = quotes.find_marks(text, forms, starts.tolist(), ends.tolist())
    for index in [index for index, form in enumerate(forms) if form in _AMBIGUOUS]:
        if forms[index] != "-":
            forms[index] = _WHEN_NO_MARK.get(forms[index], quotes.APOSTROPHE)
        elif not text[max(starts[index] - 1, 0) : ends[index] + 1].strip(" \t\r\n-"):
            forms[index] = DASH
    return marks


def _with_marks(
    text: str, forms: list[str], starts: Ints, ends: Ints, marks: Sequence[quotes.Mark]
) -> Words:
    single = numpy.zeros(len(forms), dtype=bool)
    for mark in marks:
        single[mark.index] = mark.is_single
        forms[mark.index] = quotes.OPENING if mark.opens else quotes.CLOSING
    return Words(text, forms, starts, ends, quotes.pair_marks(marks), single)


def _insert(words: Words, marks: Sequence[quotes.Mark], implied: list[quotes.Mark]) -> Words:
    """An implied mark opens where the word at its index starts, or closes the word before."""
    implied = sorted(implied, key=lambda mark: mark.index)
    places = numpy.array([mark.index for mark in implied])
    at = [words.starts[m.index] if m.opens else words.ends[m.index - 1] for m in implied]
    moved = [replace(m, index=m.index + int(places.searchsorted(m.index, "right"))) for m in marks]
    moved += [replace(mark, index=mark.index + number) for number, mark in enumerate(implied)]
    return _with_marks(
        words.text,
        numpy.insert(numpy.array(words.forms, dtype=object), places, "").tolist(),
        numpy.insert(words.starts, places, at),
        numpy.insert(words.ends, places, at),
        sorted(moved, key=lambda mark: mark.index),
    )


def _find_apart(words: Words, extents: Iterable[Sequence[int]]) -> list[Extent]:
    """The words of these ranges of characters. Ranges that overlap become one."""
    found: list[Extent] = []
    for start, end in sorted(words.find(*extent) for extent in extents):
        if found and start < found[-1][1]:
            found[-1] = found[-1][0], max(found[-1][1], end)
        elif start < end:
            found.append((start, end))
    return found


def split_words(
    text: str, *, quotations: Sequence[Sequence[int]] = (), headings: Sequence[Sequence[int]] = ()
) -> Words:
    """Split a text into words, join hyphenated words, and read its quotation marks.

    `quotations` and `headings` are the ranges of characters that a file's markup shows as such.
    """
    lines = split_lines(text)
    furniture = find_furniture(lines)
    forms, starts, ends = _split_without(text, furniture, headings)
    marks = _find_marks(text, forms, starts, ends)
    plain = _with_marks(text, forms, starts, ends, marks)
    implied = imply_from_markup((plain.find(*extent) for extent in quotations), marks)
    words = _insert(plain, marks, implied) if implied else plain
    named, possible = find_heading_lines(lines, furniture)
    # Between marks, a short line is probably a verse, or a letter's date or signature.
    titles = [extent for extent in possible if not words.depth[slice(*words.find(*extent))].any()]
    if headings := [*headings, *named, *titles]:
        found = _find_apart(plain, headings)
        if lost := list(imply_after_headings(found, marks, plain.paragraph_starts.tolist())):
            words = _insert(plain, marks, implied + lost)
        words.headings = _find_apart(words, headings)
    return words


_split_short = lru_cache(maxsize=512)(split_words)
_last_long: WeakKeyDictionary[Doc, Words] = WeakKeyDictionary()


def read_plain_words(doc: Doc) -> Words:
    """A Doc's words by its text alone. Components share them, so never change them."""
    if len(text := get_text(doc)) <= _SHORT:
        return _split_short(text)
    if (words := _last_long.get(doc)) is None:
        _last_long.clear()
        words = _last_long[doc] = split_words(text)
    return words


def read_words(doc: Doc) -> Words:
    """A Doc's words, with the quotations and headings that the markup of its file showed."""
    markup = {key: get_source(doc).get(key, ()) for key in ("quotations", "headings")}
    return split_words(get_text(doc), **markup) if any(markup.values()) else read_plain_words(doc)
