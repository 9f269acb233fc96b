"""Features for the second pass over the dialogue, computed from the first pass.

They describe each person's vocabulary, and whether a pair says "du" or "Sie". For a stretch outside
the chain, they say who speaks around it: inside a speech, "ich" is that speech's speaker.
"""

import numpy

from spacy_stwr.arrays import Floats, Ints, list_places
from spacy_stwr.characters.dialogue.chain import match_slots
from spacy_stwr.characters.dialogue.turn_features import Dialogue
from spacy_stwr.characters.linking.people import FIRST
from spacy_stwr.characters.network import Features, Inputs
from spacy_stwr.characters.timeline import FAR, PairCounts, Timeline, scaled
from spacy_stwr.characters.vocabulary import Category

# In units: a longer passage of narration starts a new scene, and only this much of each speech is
# compared.
_PAUSE, _SAMPLE = 80, 60
# In words: each person's word counts are smoothed with this much of everyone's speech.
_SMOOTHING = 1500
# The words are not compared for someone who is nearly impossible or nearly certain.
_MIN_PROB = 0.01
# The features of the first pass that the second sees again.
REPEATED: tuple[str, ...] = ("is_stranger", "is_nobody", "is_narrator", "is_named", "pronoun_fits")
REPEATED += ("pronoun_clashes", "named_in_frame", "described_in_frame", "anywhere_before")


class _Words:
    """The distinct words of each chained speech's beginning, one turn after another."""

    def __init__(self, dialogue: Dialogue) -> None:
        is_speech = dialogue.features["is_direct"] & dialogue.is_chained
        lengths = (dialogue.end - dialogue.start).clip(1, _SAMPLE) * is_speech
        rows = numpy.arange(len(dialogue)).repeat(lengths)
        keys = numpy.unique(rows * FAR + dialogue.text.ids[list_places(dialogue.start, lengths)])
        self.rows, self.ids = numpy.divmod(keys, FAR)
        self.lengths = numpy.bincount(self.rows, minlength=len(dialogue))
        ended = numpy.append(0, numpy.maximum.accumulate(dialogue.finish * is_speech)[:-1])
        self.scenes = ((dialogue.begin - ended > _PAUSE) & is_speech).cumsum()
        own = self.scenes[self.rows], self.ids
        self.elsewhere = numpy.bincount(self.ids)[self.ids] - PairCounts(*own).get(*own)

    def compare(self, candidates: Ints, probs: Floats) -> numpy.ndarray:
        """Turns × slots: a tempered log ratio of the words' shares in one's own and all speech.

        A scene's own turns are left out, since they tend to be wrong together.
        """
        likeliest = candidates[numpy.arange(len(probs)), probs.argmax(axis=1)]
        weights = probs.max(axis=1) ** 2 * (likeliest >= FIRST)
        is_open = (probs > _MIN_PROB) & (probs < 1 - _MIN_PROB) & (candidates >= FIRST)
        rows, slots = (is_open & (self.lengths > 0)[:, None]).nonzero()
        lengths, people, size = self.lengths[rows], candidates[rows, slots], candidates.max() + 1
        places = list_places((self.lengths.cumsum() - self.lengths)[rows], lengths)
        counts, totals = numpy.zeros(len(places)), numpy.zeros(len(rows))
        for sign, known, asked in [
            (1, likeliest, people),
            (-1, self.scenes * size + likeliest, self.scenes[rows] * size + people),
        ]:
            used = PairCounts(known[self.rows], self.ids, weights[self.rows])
            counts += sign * used.get(asked.repeat(lengths), self.ids[places])
            totals += sign * PairCounts(known, 0 * known, weights * self.lengths).get(asked, 0)
        elsewhere = self.elsewhere[places]
        expected = counts * len(self.ids) / (elsewhere + 0.5)
        ratios = numpy.log((expected + _SMOOTHING) / (totals.repeat(lengths) + _SMOOTHING))
        ratios = ratios.clip(-2, 2) * (elsewhere > 0)
        sums = numpy.bincount(numpy.arange(len(rows)).repeat(lengths), ratios, len(rows))
        result = numpy.zeros(candidates.shape)
        result[rows, slots] = (sums / numpy.sqrt(lengths + 4)).clip(-2, 2)
        return result


def _find_registers(dialogue: Dialogue) -> Ints:
    """For each turn: 1 if it is formal, -1 if it is familiar, and 0 for neither or both."""
    mentions, features = dialogue.mentions, dialogue.features
    titled = [bool(m.titles) and m.titles[0].category == Category.ADDRESS for m in mentions.all]
    vocatives = mentions.starts[mentions.is_vocative & numpy.array(titled, dtype=bool)]
    defers = vocatives.searchsorted(dialogue.end) > vocatives.searchsorted(dialogue.start)
    familiar, is_speech = features["is_familiar"], features["is_direct"] & dialogue.is_chained
    return ((features["is_formal"] | (defers & ~familiar)) * 1 - familiar) * is_speech


def _describe_pairs(dialogue: Dialogue, candidates: Ints, pairs: Floats) -> Features:
    """How well each candidate fits their likely partner: "du" or "Sie", and how often they talk."""
    each, registers = numpy.arange(len(pairs)), _find_registers(dialogue)
    speaks, hears = numpy.divmod(pairs.reshape(len(pairs), -1).argmax(axis=1), pairs.shape[1])
    likeliest = candidates[each, speaks], candidates[each, hears]
    probs = pairs[each, speaks, hears] * dialogue.is_chained * (numpy.minimum(*likeliest) >= FIRST)
    rows, one, other = (pairs > _MIN_PROB**2).nonzero()
    is_own = (one == speaks[rows]) & (other == hears[rows])

    def count(weights: numpy.ndarray) -> numpy.ndarray:
        counts = PairCounts(*likeliest, weights).get(candidates[rows, one], candidates[rows, other])
        return counts - weights[rows] * is_own

    fit = count(probs * registers) * registers[rows] / (count(probs * abs(registers)) + 3)
    features = {}
    for name, values in {"register": fit, "talks": scaled(count(probs).clip(0))}.items():
        for side, slots in {"speaker": one, "addressee": other}.items():
            keys, weights = rows * pairs.shape[1] + slots, pairs[rows, one, other]
            sums, totals = (
                numpy.bincount(keys, w, candidates.size) for w in (weights * values, weights)
            )
            features[f"{name}_as_{side}"] = (sums / (totals + 1e-9)).reshape(candidates.shape)
    return features


class Context:
    """`pairs` has the first pass's probability of each speaker and addressee at each turn."""

    def __init__(
        self, dialogue: Dialogue, candidates: Ints, pairs: Floats, first: Features
    ) -> None:
        self._dialogue, self._candidates = dialogue, candidates
        words, speaks, hears = _Words(dialogue), pairs.sum(axis=2), pairs.sum(axis=1)
        self._features = first | _describe_pairs(dialogue, candidates, pairs)
        self._features |= {
            "sounds_like": words.compare(candidates, speaks),
            "hears_the_like": words.compare(candidates, hears),
        }
        chain, place = dialogue.chain, dialogue.place[:, None]
        speakers = Timeline(candidates[chain, speaks[chain].argmax(axis=1)], dialogue.place[chain])
        for reach in (12, 60):
            earlier = speakers.count(candidates, place - reach, place - 3)
            later = speakers.count(candidates, place + 4, place + reach)
            self._features[f"turns_in_{reach}"] = scaled(earlier + later) * (candidates >= FIRST)

    def describe(self, rows: Ints, pairs: Floats) -> Inputs:
        """In `pairs`, the turns around the rows may have their final probabilities by now."""
        dialogue, candidates = self._dialogue, self._candidates
        features = {name: values[rows] for name, values in self._features.items()}
        is_unchained = ~dialogue.is_chained[rows]
        others = {"before": dialogue.neighbour(-1)[rows], "after": dialogue.neighbour(1)[rows]}
        others |= {"around": dialogue.outer[rows], "voice": dialogue.voice[rows]}
        others |= {"last": rows - 1, "next": numpy.where(rows + 1 < len(dialogue), rows + 1, -1)}
        for name, other in others.items():
            same = match_slots(candidates[other], candidates[rows])
            same = (
                same
                * (is_unchained & (other >= 0))[:, None, None]
                * (candidates[rows, None] >= FIRST)
            )
            for side, axis in [("speaks", 2), ("hears", 1)]:
                features[f"{side}_{name}"] = (pairs[other].sum(axis)[:, None] @ same)[:, 0]
        shared = {name: values[rows] for name, values in dialogue.features.items()}
        for name in ("last", "next", "around"):
            other, sentence = others[name], dialogue.text.sentence[dialogue.start]
            shared[f"{name}_has_link"] = dialogue.speaker[other] == dialogue.speaker[rows]
            shared[f"{name}_has_pronoun"] = dialogue.pronoun[other] * dialogue.pronoun[rows]
            shared[f"{name}_in_sentence"] = sentence[other] == sentence[rows]
        return Inputs(shared, candidates[rows], features)
