"""Cut gold documents into passages that fit one window."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from random import Random

import numpy

from spacy_stwr.arrays import Floats, Ints, lie_within
from spacy_stwr.german.context import find_quoted
from spacy_stwr.german.narration import describe_narration
from spacy_stwr.german.sentences import find_sentence_starts
from spacy_stwr.german.words import Words, split_words
from spacy_stwr.schema import DIRECT, ROLES, Extent, Record, Stretch
from spacy_stwr.training.sampling.first_person import in_first_person
from spacy_stwr.training.sampling.present_tense import in_present_tense
from spacy_stwr.training.sampling.rewording import with_reworded_frames

# In words: how a book is told changes so slowly that this grid is fine enough.
_GRID = 100
# The lengths of short passages, in sentences. The longer ones have room for a dialogue.
_SHORT = (1, 1, 2, 2, 3, 3, 4, 6)


def is_one_speech(record: Record, words: Words) -> bool:
    """Whether a sample is the inside of one long speech, which its own words cannot show."""
    direct = numpy.zeros(len(words), dtype=bool)
    for stretch in record.stretches or ():
        if stretch.type == DIRECT:
            direct[slice(*words.find(stretch.start_char, stretch.end_char))] = True
    return len(words) > 200 and direct.mean() > 0.9 and find_quoted(words).mean() < 0.7


class Cutter:
    """Cuts one document at sentence ends, in other places each time.

    `runs` are the runs of checked words. No passage reaches beyond one.
    """

    def __init__(self, record: Record) -> None:
        self.record = record
        words = split_words(record.text)
        self.word_starts: Ints = words.starts
        self._cuts: list[int] = [*find_sentence_starts(words), len(words)]
        checked = lie_within(words.starts, words.ends, record.checked)
        (edges,) = numpy.diff(checked, prepend=False, append=False).nonzero()
        self.runs: list[Extent] = list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))
        self.size = int(checked.sum())
        self._stretches = record.stretches or []
        self._starts = [stretch.start_char for stretch in self._stretches]
        self._longest = max((s.end_char - s.start_char for s in self._stretches), default=0)
        self.is_one_speech = is_one_speech(record, words)
        self._narration = [
            describe_narration(words, with_marks=m)[::_GRID].copy() for m in (False, True)
        ]

    def narration(self, passage: Extent, *, with_marks: bool) -> Floats:
        return self._narration[with_marks][self.word_starts.searchsorted(passage[0]) // _GRID]

    @cached_property
    def in_first_person(self) -> "Cutter":
        """The retold text, if we know where its speech is."""
        return Cutter(in_first_person(self.record)) if DIRECT in self.record.annotated else self

    @cached_property
    def in_present_tense(self) -> "Cutter":
        return Cutter(in_present_tense(self.record))

    @cached_property
    def reworded(self) -> "Cutter":
        return Cutter(with_reworded_frames(self.record))

    def _characters(self, start: int, end: int) -> Extent:
        last = len(self.record.text) if end == len(self.word_starts) else self.word_starts[end]
        return int(self.word_starts[start]), int(last)

    def cut(self, size: int, random: Random) -> Iterator[Extent]:
        """Passages of at most `size` words that tile what is checked, in characters."""
        for run in self.runs:
            yield from self._cut_run(*run, size, random)

    def _cut_run(self, start: int, total: int, size: int, random: Random) -> Iterator[Extent]:
        while start < total:
            left = total - start
            even = left / -(-left // size)
            limit = (
                total if left <= size else start + int(min(even * random.uniform(0.8, 1.3), size))
            )
            end = self._cuts[bisect_right(self._cuts, limit) - 1]
            end = end if end > start and limit < total else limit
            yield self._characters(start, end)
            start = end

    def shorten(self, passage: Extent, random: Random) -> Extent | None:
        """A few sentences of a passage that cut no stretch, like the texts that users try first."""
        first, last = self.word_starts.searchsorted(passage).tolist()
        cuts = self._cuts[bisect_left(self._cuts, first) : bisect_right(self._cuts, last)]
        places = [self._characters(cut, cut)[0] for cut in cuts if cut < len(self.word_starts)]
        stretches = self.stretches(passage)
        clean = [p for p in places if not any(s.start_char < p < s.end_char for s in stretches)]
        if len(clean) < 2:
            return None
        number = random.randrange(len(clean) - 1)
        return clean[number], clean[min(number + random.choice(_SHORT), len(clean) - 1)]

    def stretches(self, passage: Extent) -> list[Stretch]:
        first = bisect_left(self._starts, passage[0] - self._longest)
        nearby = self._stretches[first : bisect_left(self._starts, passage[1])]
        return [stretch for stretch in nearby if stretch.end_char > passage[0]]

    def excerpt(self, passage: Extent) -> Record:
        """The passage as a document, with the parts of stretches and links that lie in it."""
        start, end = passage

        def clip(extents: list[Extent]) -> list[Extent]:
            inside = [(max(a, start), min(b, end)) for a, b in extents]
            return [(a - start, b - start) for a, b in inside if a < b]

        stretches = []
        for stretch in self.stretches(passage):
            first, last = max(stretch.start_char, start), min(stretch.end_char, end)
            links: dict = {role: clip(stretch.links(role)) for role in ROLES}
            stretches.append(
                replace(stretch, start_char=first - start, end_char=last - start, **links)
            )
        text = self.record.text[start:end]
        return Record(self.record.id, text, stretches, annotated=self.record.annotated)
