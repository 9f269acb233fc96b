"""Compare one document's predicted stretches with its gold ones, by token and by pair."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy

from spacy_stwr.arrays import Bools, lie_within
from spacy_stwr.german.context import by_quotation_rule
from spacy_stwr.german.words import split_words
from spacy_stwr.pairing import pair_extents
from spacy_stwr.schema import TYPES, Extent, Record, Stretch

_TOKEN = re.compile(r"(\w+)|[^\w\s]")


class Comparison:
    """Tokens are matches of `\\w+|[^\\w\\s]`, whatever the pipeline's tokenizer."""

    def __init__(self, gold: Record) -> None:
        self.gold = gold
        found = [(*match.span(), match.lastindex or 0) for match in _TOKEN.finditer(gold.text)]
        self.starts, self.ends, is_word = numpy.array(found, dtype=int).reshape(-1, 3).T.copy()
        self._words_before = numpy.concatenate([[0], is_word.cumsum()])
        self.types = [name for name in TYPES if name in gold.annotated]
        stretches = list(filter(gold.is_checked, gold.stretches or ()))
        unchecked = ~lie_within(self.starts, self.ends, gold.checked)
        unchecked |= self.cover(s for s in gold.stretches or () if not gold.is_checked(s))
        self.plain = {t: [s for s in stretches if s.types == (t,)] for t in self.types}
        self.positive = {name: self.cover(self.plain[name]) for name in self.types}
        # Unchecked tokens count neither way, nor do those that only a stretch of two types covers.
        self.ignored = {
            name: (self.cover(s for s in stretches if name in s.types) | unchecked)
            & ~self.positive[name]
            for name in self.types
        }

    def tokens(self, start_char: int, end_char: int) -> Extent:
        return (
            int(self.ends.searchsorted(start_char, side="right")),
            int(self.starts.searchsorted(end_char)),
        )

    def words(self, start_char: int, end_char: int) -> Extent:
        """Like `tokens`, with punctuation left out of the count."""
        start, end = self.tokens(start_char, end_char)
        return int(self._words_before[start]), int(self._words_before[end])

    def cover(self, stretches: Iterable[Stretch]) -> Bools:
        covered = numpy.zeros(len(self.starts), dtype=bool)
        for stretch in stretches:
            covered[slice(*self.tokens(stretch.start_char, stretch.end_char))] = True
        return covered

    @cached_property
    def by_rule(self) -> Bools:
        """The tokens that the quotation-mark rule calls direct."""
        words = split_words(self.gold.text)
        direct = numpy.append(by_quotation_rule(words), False)
        return direct[words.ends.searchsorted(self.starts, side="right")]

    def scored(self, predicted: Sequence[Stretch], name: str) -> list[Stretch]:
        """The predicted stretches of a type, except those that lie mostly on ignored tokens."""
        own = [stretch for stretch in predicted if stretch.type == name]
        if not self.ignored[name].any():
            return own
        masks = (self.ignored[name][slice(*self.tokens(s.start_char, s.end_char))] for s in own)
        return [s for s, mask in zip(own, masks, strict=True) if 2 * mask.sum() <= len(mask)]

    def pair(self, predicted: Sequence[Stretch], name: str) -> dict[int, int]:
        """{index in `predicted`: index in `plain[name]`} for the stretches that match."""
        return pair_extents(
            [self.words(s.start_char, s.end_char) for s in predicted],
            [self.words(s.start_char, s.end_char) for s in self.plain[name]],
        )
