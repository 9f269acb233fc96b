"""What a text shows of two people: that they are two, or that one answers to the other's name."""

import numpy

from spacy_stwr.arrays import Ints
from spacy_stwr.characters.grammar import DETERMINERS, PREPOSITIONS
from spacy_stwr.characters.mentions.survey import Survey
from spacy_stwr.characters.text import shifted
from spacy_stwr.characters.timeline import PairCounts
from spacy_stwr.schema import DIRECT

# In units: turns with more narration between them need not answer each other.
_PAUSE = 30
# In units: further apart in a sentence, two mentions may well mean one person.
_NEAR = 14


def _pair(first: list[Ints], second: list[Ints]) -> tuple[Ints, Ints]:
    one, other = numpy.concatenate(first), numpy.concatenate(second)
    known = (one >= 0) & (other >= 0)
    return one[known], other[known]


class Relations:
    """Counts for the people that `people` gives for each mention, where -1 is nobody.

    `apart` counts both orders of two who share a sentence, or who speak one after the other.
    `answers` counts (who is addressed by name, who speaks just before or after).
    `calls` counts (who is addressed by name, who speaks).
    """

    def __init__(self, survey: Survey, people: Ints, count: int) -> None:
        size = count + 1  # The last place is for the person -1.
        told = (~survey.in_speech & (people >= 0)).nonzero()[0]
        self.mentioned = numpy.bincount(people[people >= 0], minlength=size)
        self.narrated = numpy.bincount(people[told], minlength=size)
        numbers = [
            n for n, t in enumerate(survey.turns) if t.stretch.type == DIRECT and t.outer < 0
        ]
        turns = [survey.turns[number] for number in numbers]
        linked = survey.mention_at[[turn.speaker if turn.is_framed else -1 for turn in turns]]
        speakers = numpy.append(people, -1)[linked]
        once = numpy.unique(linked[speakers >= 0])
        self.speaks = numpy.bincount(people[once], minlength=size)

        # Parts of one utterance count as one turn.
        is_new = numpy.diff(linked, prepend=-2) != 0
        is_new |= (
            numpy.diff([t.stretch.utterance or -n for n, t in enumerate(turns)], prepend=0) != 0
        )
        own = is_new.cumsum()
        edges = numpy.array([(turn.start, turn.end) for turn in turns], dtype=int).reshape(-1, 2)
        is_close = edges[:, 0] - numpy.append(-_PAUSE, edges[:-1, 1]) < _PAUSE
        by = numpy.concatenate([[-1], speakers[is_new], [-1]])
        follows = numpy.concatenate([[False], is_close[is_new], [False]])
        # Two speeches in one paragraph are often one person's, unless both have their frames.
        paragraphs = numpy.diff(survey.text.paragraph[edges[is_new, 0]], prepend=-1) > 0
        follows[1:-1] &= (
            paragraphs
            | ((by[1:-1] >= 0) & (by[:-2] >= 0))
            | (edges[:, 0] - numpy.append(0, edges[:-1, 1]) < 2)[is_new]
        )
        before = numpy.where(follows, numpy.roll(by, 1), -1)
        after = numpy.where(numpy.roll(follows, -1), numpy.roll(by, -1), -1)

        first, second = [by], [before]
        places = survey.starts[told]
        sentences = survey.text.sentence[places]
        explained = find_appositions(survey)[told]
        for step in (1, 2, 3):
            shared = (sentences[step:] == sentences[:-step]) & (
                places[step:] - places[:-step] < _NEAR
            )
            shared &= explained[step:] != told[:-step]
            first.append(people[told[step:][shared]])
            second.append(people[told[:-step][shared]])
        one, other = _pair(first, second)
        self.apart = PairCounts(numpy.append(one, other), numpy.append(other, one))

        calls = (survey.is_vocative & (people >= 0)).nonzero()[0]
        turn_of = numpy.zeros(len(survey.turns), dtype=int)
        turn_of[numbers] = own
        at, called = turn_of[survey.speeches[survey.starts[calls]]], people[calls]
        heard, calling = _pair([called], [by[at]])
        self.calls, self.calling = PairCounts(heard, calling), numpy.bincount(heard, minlength=size)
        others = [numpy.where(side[at] == by[at], -1, side[at]) for side in (before, after)]
        called, answering = _pair([called, called], others)
        self.answers = PairCounts(called, answering)
        self.answered = numpy.bincount(called, minlength=size)


def find_appositions(survey: Survey) -> Ints:
    """For each mention, the earlier one that it may explain, or -1.

    So in "Lene, die Tochter", and in "der Sprecher des Amtes, Karl Roth,".
    """
    text, explained = survey.text, numpy.full(len(survey.starts), -1)
    commas = survey.starts - survey.usage.determiner[survey.starts] - 1
    is_noun_phrase = text.is_capitalised | text.among(DETERMINERS | PREPOSITIONS)
    is_noun_phrase |= shifted(survey.usage.determiner > 1, -1)
    breaks = (~is_noun_phrase).cumsum()
    for number in (text.among({","})[commas] & (commas > 0)).nonzero()[0].tolist():
        comma, is_named = commas[number], survey.is_named[number]
        for other in range(number - 1, max(number - 4, -1), -1):
            end = survey.ends[other]
            if breaks[comma - 1] != breaks[end - 1] or (end < comma and not is_named):
                break
            # The phrase's first noun is its head.
            if survey.is_named[other] != is_named and not survey.is_plural[other]:
                explained[number] = other
    return explained
