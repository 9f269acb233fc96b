"""How a text uses each capitalised word: with an article, after a title, as a speaker."""

from functools import cached_property

import numpy

from spacy_stwr.arrays import Bools, Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.text import Text, shifted

_ENDINGS = ("e", "en", "er", "es", "em")


class Usage:
    """Arrays over the units. `speakers` flags those that give the speaker in a frame."""

    def __init__(self, text: Text, speakers: Bools, cues: Bools) -> None:
        self.text, self.speakers, self._cues = text, speakers, cues

    def count(self, flags: Bools) -> Ints:
        """For each distinct form, at how many of its units the flag is set."""
        return numpy.bincount(self.text.ids[flags], minlength=len(self.text.types))

    @cached_property
    def determiner(self) -> Ints:
        """How many units back the determiner of a noun would stand, over adjectives, or 0."""
        text = self.text
        is_determiner = text.among(grammar.DETERMINERS)
        inflected = text.where(lambda form: form[0].islower() and form.endswith(_ENDINGS))
        is_adjective = inflected & ~self._cues & ~text.among(grammar.PREPOSITIONS)
        distance, is_open = numpy.zeros(len(text), dtype=int), numpy.ones(len(text), dtype=bool)
        for back in (1, 2, 3):
            distance[is_open & shifted(is_determiner, back)] = back
            is_open &= (distance == 0) & shifted(is_adjective, back)
        return distance

    @cached_property
    def is_located(self) -> Bools:
        return shifted(self.text.among(grammar.LOCATIVES), 1)

    @cached_property
    def is_set_off(self) -> Bools:
        """Which units have punctuation on both sides, as a name has by which one is addressed."""
        ends = self.text.ends_clause
        return shifted(ends, 1) & shifted(ends, -1)

    @cached_property
    def in_lower_case(self) -> Ints:
        """For each distinct form, how often the text has it without a capital."""
        counts, numbers = numpy.append(numpy.bincount(self.text.ids), 0), self.text.numbers
        return counts[[numbers.get(form.lower(), -1) for form in self.text.types]]
