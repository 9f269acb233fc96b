"""Find and count the ways in which two mentions occur together.

Some ways suggest that the mentions refer to one person, and others that they refer to two.
"""

from collections.abc import Sequence

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.mentions.table import Mentions
from spacy_stwr.characters.network import Features
from spacy_stwr.characters.timeline import FAR, PairCounts, scaled
from spacy_stwr.characters.turns import Turn
from spacy_stwr.schema import DIRECT

# In units: utterances with more narration between them belong to two exchanges.
_PAUSE = 60
# In units: further apart in a sentence, two mentions may well mean one person.
_NEAR = 14
_ALIKE = ("answer", "alternate", "called_alike", "act_and_speak", "explain", "named")
_APART = ("converse", "share_a_clause", "call", "talk_of", "called_in_turn")
_Pairs = tuple[Ints, Ints]
# For each kind of co-occurrence, the pairs of mentions that have it, in both orders.
Cooccurrences = dict[str, _Pairs]


def _join(*parts: _Pairs) -> _Pairs:
    return numpy.concatenate([p[0] for p in parts]), numpy.concatenate([p[1] for p in parts])


class _Utterances:
    """The outermost speeches. Those that share a paragraph and a frame count as one."""

    def __init__(self, mentions: Mentions, all_turns: Sequence[Turn]) -> None:
        paragraph = mentions.text.paragraph
        numbers = [n for n, t in enumerate(all_turns) if t.stretch.type == DIRECT and t.outer < 0]
        turns = [all_turns[number] for number in numbers]
        starts, ends = numpy.array([t[1:3] for t in turns], dtype=int).reshape(-1, 2).T
        linked = mentions.at[[turn.speaker if turn.is_framed else -1 for turn in turns]]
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
        subjects = numpy.append(-1, (mentions.is_subject & mentions.is_narrated).nonzero()[0])
        last = subjects[mentions.starts[subjects[1:]].searchsorted(starts[is_new])]
        at = numpy.append(mentions.starts, -1)[last]
        is_own = (paragraph[at] == paragraph[starts[is_new]]) & (at >= (starts - pauses)[is_new])
        self.acting = numpy.where(is_own & (last != self.framing), last, -1)
        is_framed = numpy.bincount(own, [turn.is_framed for turn in turns], len(last)) > 0
        self.voice = numpy.where(is_framed, self.framing, self.acting)
        of_turn = numpy.full(len(all_turns) + 1, -1)
        of_turn[numbers] = own
        self.of_mention = of_turn[mentions.usage.speech[mentions.starts]]

    def beside(self, values: Ints, utterances: Ints, step: int) -> Ints:
        """The values of the utterances `step` positions away in the same exchange, or -1."""
        others = (utterances + step).clip(0, len(values) - 1)
        is_there = (others == utterances + step) & (
            self.exchange[others] == self.exchange[utterances]
        )
        return numpy.where(is_there, values[others], -1)


def _find_in_dialogue(mentions: Mentions, turns: Sequence[Turn]) -> Cooccurrences:
    utterances = _Utterances(mentions, turns)
    voice, each = utterances.voice, numpy.arange(len(utterances.voice))

    def with_voices(chosen: Bools, *steps: int) -> _Pairs:
        (numbers,) = (chosen & (utterances.of_mention >= 0)).nonzero()
        own = utterances.of_mention[numbers]
        return _join(*((numbers, utterances.beside(voice, own, step)) for step in steps))

    (vocatives,) = (mentions.is_vocative & (utterances.of_mention >= 0)).nonzero()
    called, calling = numpy.full(len(voice), -1), utterances.of_mention[vocatives]
    called[calling] = vocatives
    is_topic = mentions.is_named & ~mentions.is_vocative
    return {
        "converse": (voice, utterances.beside(voice, each, 1)),
        "alternate": _join(*((voice, utterances.beside(voice, each, step)) for step in (2, 4))),
        "act_and_speak": (utterances.acting, utterances.framing),
        "answer": with_voices(mentions.is_vocative, -1, 1),
        "answer_later": with_voices(mentions.is_vocative, -3, 3),
        "call": with_voices(mentions.is_vocative, -2, 0, 2),
        "talk_of": with_voices(is_topic, -1, 0, 1),
        "called_alike": _join(
            *((vocatives, utterances.beside(called, calling, n)) for n in (0, 2))
        ),
        "called_in_turn": (vocatives, utterances.beside(called, calling, 1)),
    }


def _find_in_narration(mentions: Mentions) -> Cooccurrences:
    (narrated,) = (mentions.is_narrated).nonzero()
    first, second = _join(*((narrated[:-step], narrated[step:]) for step in (1, 2, 3)))
    text, starts, is_subject = mentions.text, mentions.starts, mentions.is_subject
    sentences = text.sentence[starts[second]] - text.sentence[starts[first]]
    is_next = numpy.arange(len(first)) < len(narrated) - 1
    is_explained = mentions.appositions[second] == first
    is_near = (sentences == 0) & (starts[second] - starts[first] < _NEAR)
    naming = text.among(grammar.NAMING).cumsum()
    after, begin = (mentions.ends[second] + 1).clip(max=len(text) - 1), mentions.firsts[second] - 1
    is_named = naming[after] > naming[numpy.maximum(begin - 4, starts[first])]
    kinds = {
        "named": is_named & (sentences <= 1) & mentions.is_named[second],
        "explain": is_explained,
        "share_a_clause": is_near & ~is_explained,
        "share_a_sentence": (sentences == 0) & ~is_near,
        "act_in_turn": is_next & (sentences == 1) & is_subject[first] & is_subject[second],
        "follow": is_next & (sentences == 1) & ~(is_subject[first] & is_subject[second]),
        "near": is_next & (starts[second] - starts[first] < 4 * _PAUSE),
    }
    return {name: (first[chosen], second[chosen]) for name, chosen in kinds.items()}


def find_cooccurrences(mentions: Mentions, turns: Sequence[Turn]) -> Cooccurrences:
    cooccurrences = {}
    for name, pairs in (_find_in_dialogue(mentions, turns) | _find_in_narration(mentions)).items():
        one, other = (side[(pairs[0] >= 0) & (pairs[1] >= 0)] for side in pairs)
        cooccurrences[name] = _join((one, other), (other, one))
    return cooccurrences


class CooccurrenceCounts:
    """How often each of `first` occurs with each of `second`. Both map mentions to numbers."""

    def __init__(self, cooccurrences: Cooccurrences, first: Ints, second: Ints) -> None:
        self._names, (one, other) = list(cooccurrences), _join(*cooccurrences.values())
        ways = numpy.arange(len(cooccurrences)).repeat(
            [len(pair[0]) for pair in cooccurrences.values()]
        )
        keys, rows = numpy.unique(first[one] * FAR + second[other], return_inverse=True)
        size = (len(keys) + 1) * len(cooccurrences)
        counts = numpy.bincount(rows * len(cooccurrences) + ways, minlength=size)
        self._keys, self._counts = numpy.append(keys, 2**62), counts.reshape(len(keys) + 1, -1)
        self._alike, self._apart = (
            self._counts[:, [self._names.index(name) for name in names]].sum(axis=1)
            for names in (_ALIKE, _APART)
        )
        self._with_anyone = PairCounts(keys // FAR, 0 * keys, self._alike[:-1])

    def _find(self, one: Ints, other: Ints) -> Ints:
        keys = one * FAR + other
        found = self._keys.searchsorted(keys)
        return numpy.where(self._keys[found] == keys, found, -1)

    def count(self, name: str, one: Ints, other: Ints) -> Ints:
        return self._counts[self._find(one, other), self._names.index(name)]

    def find_own_share(self, people: Ints) -> Floats:
        """The share of each person's evidence for identity that points to that same person."""
        return self._alike[self._find(people, people)] / (self._with_anyone.get(people, 0) + 2)

    def find_most_alike(self, size: int) -> Ints:
        """For each number below `size`, the one most likely to be identical, or -1."""
        one, other = numpy.divmod(self._keys[:-1], FAR)
        lead = (self._alike - self._apart)[:-1] * (one != other)
        return PairCounts(one[lead > 0], other[lead > 0], lead[lead > 0]).find_commonest(size)

    def describe(self, one: Ints, other: Ints) -> Features:
        rows = self._find(one, other)
        counts, alike, apart = self._counts[rows], self._alike[rows], self._apart[rows]
        near = counts[..., self._names.index("near"), None]
        tables = {"": 2 * scaled(counts), "_share": numpy.sqrt(counts / (near + 3)).clip(max=1.5)}
        return {
            **{
                name + kind: table[..., number]
                for kind, table in tables.items()
                for number, name in enumerate(self._names)
            },
            "alike_of_all": 2 * alike / (self._with_anyone.get(one, 0) + 3),
            "odds": numpy.log((alike + 1.5) / (apart + 1.5)),
            "lead": 3 * scaled((alike - 2 * apart).clip(min=0)),
        }
