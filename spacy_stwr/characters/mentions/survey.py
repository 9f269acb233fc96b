"""All that can be said of a text's people before they are told apart."""

from collections.abc import Collection, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy

from spacy_stwr.arrays import Bools, Ints
from spacy_stwr.characters.mentions.names import find_nouns
from spacy_stwr.characters.mentions.phrases import Mention, find_mentions
from spacy_stwr.characters.mentions.usage import Usage
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.timeline import Timeline
from spacy_stwr.characters.turns import Turn, find_framed_speakers, find_speeches
from spacy_stwr.characters.vocabulary import Vocabulary, make_key


class Letter(NamedTuple):
    """A letter that no narrator quotes, and where its writer is named. All are units."""

    start: int
    end: int
    writer: int


def make_usage(text: Text, turns: Sequence[Turn]) -> Usage:
    cues = numpy.zeros(len(text) + 1, dtype=bool)
    starts = [start for turn in turns for start, _ in turn.stretch.cues]
    cues[text.ends.searchsorted(starts, side="right")] = True
    return Usage(text, find_framed_speakers(text, turns), cues[:-1])


class Survey:
    """The mentions, and arrays with a value for each of them."""

    def __init__(
        self,
        text: Text,
        turns: Sequence[Turn],
        vocabulary: Vocabulary,
        *,
        names: Collection[str] = (),
        heads: Collection[str] = (),
    ) -> None:
        self.text, self.turns, self.vocabulary = text, turns, vocabulary
        self.letters: list[Letter] = []
        self.usage, self.speeches = make_usage(text, turns), find_speeches(text, turns)
        linked = numpy.zeros(len(text), dtype=bool)
        linked[[turn.speaker for turn in turns if turn.speaker >= 0]] = True
        nouns = find_nouns(self.usage, vocabulary, names=names, heads=heads)
        self._tabulate(find_mentions(self.usage, nouns, self.speeches, linked))

    def with_mentions(self, mentions: list[Mention]) -> "Survey":
        """A copy with other mentions on the same words."""
        survey = copy(self)
        survey._tabulate(mentions)
        return survey

    def _tabulate(self, mentions: list[Mention]) -> None:
        self.mentions = mentions
        self.starts = numpy.array([mention.start for mention in self.mentions], dtype=int)
        self.ends = numpy.array([mention.end for mention in self.mentions], dtype=int)
        self.genders = numpy.array([mention.gender for mention in self.mentions], dtype=int)
        self.is_named, self.is_described = self.flag("names"), self.flag("head")
        self.in_speech, self.is_vocative = self.flag("in_speech"), self.flag("is_vocative")
        self.is_subject, self.is_plural = self.flag("is_subject"), self.flag("is_plural")

    def flag(self, name: str) -> Bools:
        return numpy.array([bool(getattr(m, name)) for m in self.mentions], dtype=bool)

    def timeline(self, people: Ints, chosen: Bools) -> Timeline:
        """Where the chosen mentions stand, under each one's person."""
        return Timeline(people[chosen], self.starts[chosen])

    @cached_property
    def mention_at(self) -> Ints:
        """For each unit, the number of its mention, or -1. One more -1 stands for the unit -1."""
        numbers = numpy.full(len(self.text) + 1, -1)
        for number, mention in enumerate(self.mentions):
            numbers[mention.start : mention.end] = number
        return numbers

    def wording(self, number: int, *, titles: bool = True) -> str:
        """A mention as it is written, in normalised spelling."""
        mention, text = self.mentions[number], self.text
        words = [
            text.forms[at] + "." * (text.text[text.ends[at] - 1] == ".")
            for at in range(mention.start, mention.end)
        ]
        if mention.is_genitive and make_key(words[-1]) == mention.names[-1] + "s":
            words[-1] = words[-1][:-1]
        if not titles:
            del words[: len(mention.titles)]
            while words[0][0].islower():
                del words[0]
        return " ".join(words)
