"""The ways in which two mentions meet. Some suggest one person, and some two."""

import numpy

from spacy_stwr.arrays import Bools, Ints
from spacy_stwr.characters.mentions.relations import find_appositions
from spacy_stwr.characters.mentions.survey import Survey
from spacy_stwr.characters.timeline import PairTimeline
from spacy_stwr.schema import DIRECT

# In units: utterances with more narration between them belong to two exchanges.
_PAUSE = 60
# In units: further apart in a sentence, two mentions may well mean one person.
_NEAR = 14
_Pairs = tuple[Ints, Ints]


def _join(*parts: _Pairs) -> _Pairs:
    return numpy.concatenate([p[0] for p in parts]), numpy.concatenate([p[1] for p in parts])


class _Utterances:
    """The outermost speeches, where those of one paragraph and one frame are one."""

    def __init__(self, survey: Survey) -> None:
        paragraph = survey.text.paragraph
        numbers = [
            n for n, t in enumerate(survey.turns) if t.stretch.type == DIRECT and t.outer < 0
        ]
        turns = [survey.turns[number] for number in numbers]
        starts, ends = numpy.array([t[1:3] for t in turns], dtype=int).reshape(-1, 2).T
        linked = survey.mention_at[[turn.speaker if turn.is_framed else -1 for turn in turns]]
        pauses = starts - numpy.append(-_PAUSE, ends[:-1])
        is_new = (numpy.diff(paragraph[starts], prepend=-1) > 0) | (pauses < 2)
        is_new |= (
            (linked >= 0) & (numpy.diff(linked, prepend=-1) != 0) & (numpy.roll(linked, 1) >= 0)
        )
        own = is_new.cumsum() - 1
        self.exchange = (pauses[is_new] >= _PAUSE).cumsum()
        self.framing = numpy.full(is_new.sum(), -1)
        self.framing[own[linked >= 0]] = linked[linked >= 0]
        # The last subject of the narration that opens the utterance's paragraph.
        subjects = numpy.append(-1, (survey.is_subject & ~survey.in_speech).nonzero()[0])
        last = subjects[survey.starts[subjects[1:]].searchsorted(starts[is_new])]
        at = numpy.append(survey.starts, -1)[last]
        is_own = (paragraph[at] == paragraph[starts[is_new]]) & (at >= (starts - pauses)[is_new])
        self.acting = numpy.where(is_own & (last != self.framing), last, -1)
        is_framed = numpy.bincount(own, [turn.is_framed for turn in turns], len(last)) > 0
        self.voice = numpy.where(is_framed, self.framing, self.acting)
        of_turn = numpy.full(len(survey.turns) + 1, -1)
        of_turn[numbers] = own
        self.of_mention = of_turn[survey.speeches[survey.starts]]

    def beside(self, values: Ints, utterances: Ints, step: int) -> Ints:
        """The values of the utterances so many steps away in the same exchange, or -1."""
        others = (utterances + step).clip(0, len(values) - 1)
        is_there = (others == utterances + step) & (
            self.exchange[others] == self.exchange[utterances]
        )
        return numpy.where(is_there, values[others], -1)


def _meet_in_dialogue(survey: Survey) -> dict[str, _Pairs]:
    utterances = _Utterances(survey)
    voice, each = utterances.voice, numpy.arange(len(utterances.voice))

    def with_voices(chosen: Bools, *steps: int) -> _Pairs:
        (mentions,) = (chosen & (utterances.of_mention >= 0)).nonzero()
        own = utterances.of_mention[mentions]
        return _join(*((mentions, utterances.beside(voice, own, step)) for step in steps))

    (calls,) = (survey.is_vocative & (utterances.of_mention >= 0)).nonzero()
    called, calling = numpy.full(len(voice), -1), utterances.of_mention[calls]
    called[calling] = calls
    is_topic = survey.is_named & ~survey.is_vocative
    return {
        "converse": (voice, utterances.beside(voice, each, 1)),
        "alternate": _join(*((voice, utterances.beside(voice, each, step)) for step in (2, 4))),
        "act_and_speak": (utterances.acting, utterances.framing),
        "answer": with_voices(survey.is_vocative, -1, 1),
        "answer_later": with_voices(survey.is_vocative, -3, 3),
        "call": with_voices(survey.is_vocative, -2, 0, 2),
        "talk_of": with_voices(is_topic, -1, 0, 1),
        "called_alike": _join(*((calls, utterances.beside(called, calling, n)) for n in (0, 2))),
        "called_in_turn": (calls, utterances.beside(called, calling, 1)),
    }


def _meet_in_narration(survey: Survey) -> dict[str, _Pairs]:
    (told,) = (~survey.in_speech).nonzero()
    first, second = _join(*((told[:-step], told[step:]) for step in (1, 2, 3)))
    text, starts, is_subject = survey.text, survey.starts, survey.is_subject
    sentences = text.sentence[starts[second]] - text.sentence[starts[first]]
    is_next = numpy.arange(len(first)) < len(told) - 1
    is_explained = find_appositions(survey)[second] == first
    is_near = (sentences == 0) & (starts[second] - starts[first] < _NEAR)
    kinds = {
        "explain": is_explained,
        "share_a_clause": is_near & ~is_explained,
        "share_a_sentence": (sentences == 0) & ~is_near,
        "act_in_turn": is_next & (sentences == 1) & is_subject[first] & is_subject[second],
        "follow": is_next & (sentences == 1) & ~(is_subject[first] & is_subject[second]),
        "near": is_next & (starts[second] - starts[first] < 4 * _PAUSE),
    }
    return {name: (first[chosen], second[chosen]) for name, chosen in kinds.items()}


def find_encounters(survey: Survey, people: Ints) -> dict[str, PairTimeline]:
    """For each way of meeting, where any two of `people`, one for each mention, do so."""
    encounters = {}
    for name, pairs in (_meet_in_dialogue(survey) | _meet_in_narration(survey)).items():
        one, other = (side[(pairs[0] >= 0) & (pairs[1] >= 0)] for side in pairs)
        one, other = _join((one, other), (other, one))
        encounters[name] = PairTimeline(people[one], people[other], survey.starts[one])
    return encounters
