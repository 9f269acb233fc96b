"""Split a text into units: words and marks, with the parts of a name joined.

"Pink-Heinrich", "Dr." and "Effi's" are one unit each. Units do not depend on spaCy's tokens.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import compress, pairwise

import numpy

from spacy_stwr.arrays import Bools, Ints
from spacy_stwr.german.layout.lines import split_lines
from spacy_stwr.german.quotes import APOSTROPHE, CLOSING, OPENING
from spacy_stwr.german.sentences import find_sentence_starts
from spacy_stwr.german.spelling import DASH, ELLIPSIS
from spacy_stwr.german.words import Words
from spacy_stwr.schema import Extent

_ABBREVIATIONS = {"Dr", "Prof", "Hr", "Fr", "Frl", "Mr", "Mrs", "Ms", "St", "v"}
_CONNECTORS = {"-", ".", APOSTROPHE}
_CLAUSE_ENDS = {*",.;:!?()", DASH, ELLIPSIS, OPENING, CLOSING}
_FORMAL = {"Sie", "Ihnen", "Ihre", "Ihren", "Ihrem", "Ihrer", "Ihres"}
# In characters: a line of this length may be a whole paragraph.
_LONG_LINE = 160


def _join_units(words: Words) -> tuple[list[str], Bools, Ints]:
    """The forms, which words begin a unit, and where each unit ends."""
    forms, ends, kept = list(words.forms), words.ends.copy(), numpy.ones(len(words), dtype=bool)
    first: dict[int, int] = {}
    for at in [at for at, form in enumerate(forms) if form in _CONNECTORS]:
        if not at or words.ends[at - 1] != words.starts[at] or not forms[at - 1][0].isalnum():
            continue
        own = first.get(at - 1, at - 1)
        if forms[at] == ".":
            if forms[own] in _ABBREVIATIONS or (len(forms[own]) == 1 and forms[own].isupper()):
                kept[at], ends[own] = False, ends[at]
        elif at + 1 < len(forms) and forms[at + 1][0].isalnum():
            following, is_tight = forms[at + 1], words.ends[at] == words.starts[at + 1]
            if forms[at] == "-" and following[0].isupper():
                forms[own] += f"-{following}"
            elif (
                forms[at] != "-" and is_tight and (forms[own][0].isupper() or forms[own] == "gnäd")
            ):
                forms[own] += following if following == "s" else f"'{following}"
            else:
                continue
            kept[at : at + 2], first[at + 1], ends[own] = False, own, ends[at + 1]
    return list(compress(forms, kept.tolist())), kept, ends[kept]


def _find_paragraph_starts(words: Words) -> Ints:
    """A text without blank lines may have a paragraph on each line.

    It does if it has long lines, unless most of them end in mid-sentence, as wrapped lines do.
    """
    if len(words.paragraph_starts):
        return words.paragraph_starts
    lines = split_lines(words.text)
    long = [line for line in lines if len(line.text) >= _LONG_LINE]
    complete = sum(line.ends_sentence or line.text.endswith(":") for line in long)
    if not long or 2 * complete < len(long):
        return words.paragraph_starts
    starts = words.starts.searchsorted([line.start_char for line in lines[1:]])
    return starts[starts < len(words)]


def spell_words(words: Words, extent: Extent) -> str:
    """The words in a range of characters, in normalised spelling and without line breaks."""
    start, end = words.find(*extent)
    return "".join(
        " " * bool(at > start and words.starts[at] > words.ends[at - 1]) + words.forms[at]
        for at in range(start, end)
    )


class Text:
    """All arrays have a value for each unit. `types` are the distinct forms, and `ids` index them.

    `sentence` and `paragraph` number the one that a unit lies in.
    """

    def __init__(self, words: Words) -> None:
        self.text = words.text
        self.forms, kept, self.ends = _join_units(words)
        self.starts = words.starts[kept]
        self.numbers = {form: number for number, form in enumerate(dict.fromkeys(self.forms))}
        self.types = list(self.numbers)
        self.ids = numpy.fromiter(map(self.numbers.get, self.forms), numpy.int64, len(self.forms))
        self._found: dict[frozenset[str] | tuple[str, ...], Bools] = {}
        begins = numpy.zeros((2, len(words)), dtype=int)
        begins[:, _find_paragraph_starts(words)] = 1
        begins[1, find_sentence_starts(words)] = 1
        self.paragraph, self.sentence = begins.cumsum(axis=1).compress(kept, axis=1)

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def _lower(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number, form in enumerate(self.types):
            numbers.setdefault(form.lower(), []).append(number)
        return numbers

    def where(self, test: Callable[[str], bool]) -> Bools:
        return numpy.fromiter(map(test, self.types), bool, len(self.types))[self.ids]

    def among(self, forms: Iterable[str]) -> Bools:
        """Which units are one of these lower-case forms, with or without a capital. Read-only."""
        if (key := frozenset(forms)) not in self._found:
            chosen = numpy.zeros(len(self.types), dtype=bool)
            for form in self._lower.keys() & key:
                for number in self._lower[form]:
                    chosen[number] = True
            self._found[key] = chosen[self.ids]
        return self._found[key]

    def beginning_with(self, stems: tuple[str, ...]) -> Bools:
        if stems not in self._found:
            self._found[stems] = self.where(lambda form: form.startswith(stems))
        return self._found[stems]

    @cached_property
    def is_formal_address(self) -> Bools:
        """Flags "Sie" and its forms where only the polite address explains the capital."""
        return self.where(_FORMAL.__contains__) & (~self.is_initial | self.among({"ihnen"}))

    @cached_property
    def is_word(self) -> Bools:
        return self.where(lambda form: form[0].isalnum())

    @cached_property
    def is_capitalised(self) -> Bools:
        return self.where(lambda form: form[0].isupper())

    @cached_property
    def ends_clause(self) -> Bools:
        return self.among(_CLAUSE_ENDS)

    @cached_property
    def clause(self) -> Ints:
        return self.ends_clause.cumsum() + self.sentence

    @cached_property
    def is_initial(self) -> Bools:
        """Flags the positions where any word may be capitalised, such as a sentence's start."""
        after_mark = shifted(self.ends_clause & ~self.among({","}), 1)
        return after_mark | (self.sentence > shifted(self.sentence, 1))

    @cached_property
    def lengths(self) -> Ints:
        """How many characters each unit has in the text, not counting a line break inside it."""
        lengths = self.ends - self.starts
        plain = numpy.array(list(map(len, self.types)), dtype=int)[self.ids]
        for at in (lengths > plain).nonzero()[0].tolist():
            if len(self.text[self.starts[at] : self.ends[at]].splitlines()) > 1:
                lengths[at] = plain[at]
        return lengths

    @cached_property
    def begins_line(self) -> Bools:
        """Which units follow a line break that the writer has made on purpose.

        A break in mid-sentence is only a wrap if the next word would not have fitted on the line.
        """
        lines = split_lines(self.text)
        width = max((len(line.text) for line in lines), default=0)
        starts = [
            line.start_char
            for before, line in pairwise(lines)
            if before.ends_sentence
            or line.begins_paragraph
            or len(before.text) + len(line.text.partition(" ")[0]) < width
        ]
        begins = numpy.zeros(len(self) + 1, dtype=bool)
        begins[self.starts.searchsorted(starts)] = True
        return begins[:-1]

    def find(self, start_char: int, end_char: int) -> Extent:
        """The units that a range of characters touches."""
        start = int(self.ends.searchsorted(start_char, side="right"))
        return start, max(start, int(self.starts.searchsorted(end_char)))

    def characters(self, start: int, end: int) -> Extent:
        return int(self.starts[start]), int(self.ends[end - 1])


def shifted(values: numpy.ndarray, by: int) -> numpy.ndarray:
    """Shift the values `by` positions to the right (to the left, if negative), padding with 0."""
    result = numpy.zeros(len(values), values.dtype)
    if by > 0:
        result[by:] = values[:-by]
    else:
        result[:by] = values[-by:]
    return result
