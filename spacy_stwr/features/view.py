"""A parsed Doc and its segments as arrays, so that a feature is computed for all at once."""

from collections.abc import Callable, Container, Sequence
from functools import cached_property
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc, Span

from spacy_stwr.arrays import Bools, Floats, Ints
from spacy_stwr.german.lexicon import PENALTIES, Entry, make_key
from spacy_stwr.german.lists import WordLists
from spacy_stwr.german.tokens import read_tokens
from spacy_stwr.german.words import Words

# One number or truth value for each token, or for each segment.
Values = NDArray[Any]
Features = dict[str, Values]


class Column:
    """A string for each token. A question is asked once for each distinct string."""

    def __init__(self, strings: Sequence[str], codes: Ints) -> None:
        self.strings, self.codes = strings, codes

    def map(self, function: Callable[[str], Any]) -> Values:
        return numpy.array([function(string) for string in self.strings])[self.codes]

    def among(self, wanted: Container[str]) -> Bools:
        return self.map(wanted.__contains__)

    def equals(self, *wanted: str) -> Bools:
        return self.among(wanted)

    def contains(self, *parts: str) -> Bools:
        return self.map(lambda string: any(part in string for part in parts))


def shift(values: Values, steps: int) -> Values:
    """Each item's value from `steps` places before it (after it, if negative), or else 0."""
    padding = numpy.zeros(abs(steps), dtype=values.dtype)
    if steps > 0:
        return numpy.concatenate([padding, values])[: len(values)]
    return numpy.concatenate([values, padding])[-steps:]


def total(values: Values, first: int, last: int) -> Floats:
    """For each item, the sum from `first` to `last` places after it, both included."""
    shifted = [shift(values, -place) for place in range(first, last + 1)]
    return numpy.sum(shifted, axis=0, dtype=numpy.float32)


def of_previous(features: Features) -> Features:
    return {f"previous_{name}": shift(values, 1) for name, values in features.items()}


class View:
    """Columns over the tokens of a Doc, white space aside, and ways to sum them up by segment."""

    def __init__(
        self, doc: Doc, segments: Sequence[Span], lists: WordLists, words: Words | None = None
    ) -> None:
        """The Doc has at least one word, and its segments are in text order."""
        self.doc, self.lists, self.tokens = doc, lists, read_tokens(doc, words)
        extents = numpy.array([(segment.start, segment.end) for segment in segments])
        self.starts, self.ends = self.tokens.starts.searchsorted(extents.T)
        self.lengths = self.ends - self.starts
        self.places = numpy.arange(len(self.tokens))
        self.owners = numpy.maximum(self.starts.searchsorted(self.places, side="right") - 1, 0)
        codes = {form: code for code, form in enumerate(dict.fromkeys(self.tokens.forms))}
        self.form = Column(list(codes), numpy.array([codes[form] for form in self.tokens.forms]))
        self.tag, self.pos, self.dep, self.morph, self.lemma, self.entity = map(
            self._read_column, ("TAG", "POS", "DEP", "MORPH", "LEMMA", "ENT_TYPE")
        )
        heads = self.tokens.starts + self.read("HEAD").astype(numpy.int64)
        self.heads = numpy.maximum(self.tokens.starts.searchsorted(heads, side="right") - 1, 0)
        self.is_word = self.tokens.holding(self.tokens.words.is_word)
        self.is_finite = self.tag.contains("FIN")

    def read(self, attribute: str) -> Values:
        return self.doc.to_array(attribute)[self.tokens.starts]

    def _read_column(self, attribute: str) -> Column:
        keys, codes = numpy.unique(self.read(attribute), return_inverse=True)
        return Column([self.doc.vocab.strings[key] for key in keys.tolist()], codes)

    def spelled(self, *words: str) -> Bools:
        """The tokens that are one of these words, in any case and spelling."""
        return self._folded.among({make_key(word.lower()) for word in words})

    @cached_property
    def _folded(self) -> Column:
        return Column([make_key(form.lower()) for form in self.form.strings], self.form.codes)

    @cached_property
    def _entries(self) -> dict[int, Entry]:
        lexicon = self.lists.lexicon
        (places,) = self.pos.equals("NOUN", "VERB").nonzero()
        found = (lexicon.look_up(self.doc[index]) for index in self.tokens.starts[places].tolist())
        return {place: entry for place, entry in zip(places.tolist(), found, strict=True) if entry}

    def of_entries(self, function: Callable[[Entry], float]) -> Floats:
        """For each token, a number from its entry as a reporting word, or else 0."""
        values = numpy.zeros(len(self.places), dtype=numpy.float32)
        values[list(self._entries)] = [function(entry) for entry in self._entries.values()]
        return values

    @cached_property
    def strength(self) -> Floats:
        """6 for a reporting word of penalty 0, down to 1 for penalty 5; 0 for other tokens."""
        return self.of_entries(lambda entry: len(PENALTIES) - entry.penalty)

    def count(self, values: Values) -> Values:
        before = numpy.concatenate([[0], values.cumsum(dtype=float)])
        return before[self.ends] - before[self.starts]

    def has(self, flags: Bools) -> Bools:
        return self.count(flags) > 0

    def share(self, values: Values) -> Values:
        return self.count(values) / numpy.maximum(self.lengths, 1)

    def highest(self, values: Values) -> Values:
        edges = numpy.column_stack([self.starts, self.ends]).ravel()
        return numpy.maximum.reduceat(numpy.append(values, 0), edges)[::2]

    def so_far(self, flags: Bools) -> Ints:
        """For each token, how many of its segment's tokens are flagged up to and including it."""
        before = numpy.concatenate([[0], flags.cumsum()])
        return before[1:] - before[self.starts[self.owners]]

    @cached_property
    def _first_words(self) -> Bools:
        return self.is_word & (self.so_far(self.is_word) == 1)

    def begins_with(self, flags: Bools) -> Bools:
        """Whether a segment's first word is flagged."""
        return self.has(flags & self._first_words)

    def ends_with(self, flags: Bools) -> Bools:
        """Whether a segment's last token is flagged."""
        return flags[self.ends - 1]
