"""A text's mentions of people, as a table."""

from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints
from spacy_stwr.characters.grammar import COPULAS, DETERMINERS, PREPOSITIONS
from spacy_stwr.characters.mentions.phrases import Mention
from spacy_stwr.characters.mentions.usage import Usage
from spacy_stwr.characters.text import shifted
from spacy_stwr.characters.timeline import Timeline
from spacy_stwr.characters.vocabulary import Vocabulary


class Mentions:
    """`all` lists them in text order, and the arrays have a value for each of them.

    `probs` has the tagger's probability for each unit.
    """

    def __init__(
        self, usage: Usage, vocabulary: Vocabulary, mentions: Sequence[Mention], probs: Floats
    ) -> None:
        self.text, self.usage, self.vocabulary = usage.text, usage, vocabulary
        self.all, self.probs = mentions, probs
        # The letters that no narrator quotes: start, end, and where the writer is named.
        self.letters: list[tuple[int, int, int]] = []
        self._flags: dict[str, Bools] = {}
        self.starts = numpy.array([mention.start for mention in mentions], dtype=int)
        self.ends = numpy.array([mention.end for mention in mentions], dtype=int)
        self.genders = numpy.array([mention.gender for mention in mentions], dtype=int)
        self.is_named, self.is_described = self.flag("names"), self.flag("head")
        self.is_narrated, self.is_vocative = ~self.flag("in_speech"), self.flag("is_vocative")
        self.is_subject, self.is_plural = self.flag("is_subject"), self.flag("is_plural")
        self.is_genitive = self.flag("is_genitive")
        self.is_i = ~self.is_named & ~self.is_described
        self.speaks = self.is_narrated & self.cover(usage.is_speaker)
        # Where the phrase begins, with its article and adjectives.
        self.firsts = self.starts - usage.determiner[self.starts]

    def __len__(self) -> int:
        return len(self.all)

    def flag(self, name: str) -> Bools:
        """Which mentions have a true value in this field. Read-only."""
        if name not in self._flags:
            self._flags[name] = numpy.fromiter(map(bool, map(attrgetter(name), self.all)), bool)
        return self._flags[name]

    def cover(self, flags: Bools) -> Bools:
        """Which mentions have one of the flagged units."""
        (places,) = flags.nonzero()
        return places.searchsorted(self.ends) > places.searchsorted(self.starts)

    def timeline(self, people: Ints, chosen: Bools) -> Timeline:
        """The positions of the chosen mentions, grouped by person."""
        return Timeline(people[: len(self)][chosen], self.starts[chosen])

    @cached_property
    def at(self) -> Ints:
        """For each unit, the number of its mention, or -1. An extra -1 is for the index -1."""
        numbers = numpy.full(len(self.text) + 1, -1)
        for number, mention in enumerate(self.all):
            numbers[mention.start : mention.end] = number
        return numbers

    @cached_property
    def appositions(self) -> Ints:
        """For each mention, the earlier one that it may explain, or -1.

        So in "Lene, die Tochter", in "Lene war die Tochter", and in
        "der Sprecher des Amtes, Karl Roth,".
        """
        text, explained, commas = self.text, numpy.full(len(self), -1), self.firsts - 1
        is_noun_phrase = text.is_capitalised | text.among(DETERMINERS | PREPOSITIONS)
        breaks = (~(is_noun_phrase | shifted(self.usage.determiner > 1, -1))).cumsum()
        for number in (text.among(COPULAS | {","})[commas] & (commas > 0)).nonzero()[0].tolist():
            comma, is_named = commas[number], self.is_named[number]
            for other in range(number - 1, max(number - 4, -1), -1):
                end = self.ends[other]
                if breaks[comma - 1] != breaks[end - 1] or (end < comma and not is_named):
                    break
                # The phrase's first noun is its head.
                is_many = self.is_plural[other] or self.all[other].is_institution
                if self.is_named[other] != is_named and not is_many:
                    explained[number] = other
        return explained

    def spell(self, number: int, *, titles: bool = True) -> str:
        """A mention as it is written, in normalised spelling, and a name in the nominative."""
        mention, text = self.all[number], self.text
        words = [
            text.forms[at] + "." * (text.text[text.ends[at] - 1] == ".")
            for at in range(mention.start, mention.end)
        ]
        if mention.is_genitive:
            words[-1] = words[-1].removesuffix("s")
        if not titles and mention.titles:
            del words[: len(mention.titles)]
            words = words[words[0] in ("von", "v.") and words[1][0].isupper() :]
        return " ".join(words)
