"""How a text uses each word: with an article, as a speaker, inside a speech."""

from collections.abc import Sequence
from functools import cached_property

import numpy

from spacy_stwr.arrays import Bools, Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.text import Text, shifted
from spacy_stwr.characters.turns import Turn
from spacy_stwr.schema import DIRECT, REPORTED

_ENDINGS = ("e", "en", "er", "es", "em")


class Usage:
    """Arrays with a value for each unit.

    `is_linked` flags the speaker mention of any turn. `is_speaker` flags only those in the frame of
    a turn that is not reported. `speech` is the index of the outermost direct turn around a unit,
    or -1.
    """

    def __init__(self, text: Text, turns: Sequence[Turn]) -> None:
        self.text = text
        self.is_linked, self.is_speaker, self._is_cue = numpy.zeros((3, len(text)), dtype=bool)
        self.is_linked[[turn.speaker for turn in turns if turn.speaker >= 0]] = True
        framed = (turn for turn in turns if turn.is_framed and turn.stretch.type != REPORTED)
        self.is_speaker[[turn.speaker for turn in framed]] = True
        cues = [start for turn in turns for start, _ in turn.stretch.cues]
        self._is_cue[text.ends.searchsorted(cues, side="right").clip(max=len(text) - 1)] = True
        self.speech = numpy.full(len(text), -1)
        for number, turn in reversed(list(enumerate(turns))):
            if turn.stretch.type == DIRECT:
                self.speech[turn.start : turn.end] = number

    def count(self, flags: Bools) -> Ints:
        """For each distinct form, at how many of its units the flag is set."""
        return numpy.bincount(self.text.ids[flags], minlength=len(self.text.types))

    @cached_property
    def determiner(self) -> Ints:
        """The distance back to each noun's determiner, skipping adjectives, or 0 if it has none."""
        text = self.text
        is_determiner = text.among(grammar.DETERMINERS)
        inflected = text.where(lambda form: form[0].islower() and form.endswith(_ENDINGS))
        is_adjective = inflected & ~self._is_cue & ~text.among(grammar.PREPOSITIONS)
        distance, is_open = numpy.zeros(len(text), dtype=int), numpy.ones(len(text), dtype=bool)
        for back in (1, 2, 3):
            distance[is_open & shifted(is_determiner, back)] = back
            is_open &= (distance == 0) & shifted(is_adjective, back)
        return distance

    @cached_property
    def is_located(self) -> Bools:
        return shifted(self.text.among(grammar.LOCATIVES), 1)

    @cached_property
    def particles(self) -> Ints:
        """How many units before each one are a name's particles, as in "van der Kamp"."""
        after = shifted(self.text.among(grammar.PARTICLES) & ~self.text.among({"zu", "du"}), 1)
        is_second = shifted(after & self.text.among({"der", "den", "dem", "de", "la"}), 1)
        return numpy.where(is_second, 2, after)
