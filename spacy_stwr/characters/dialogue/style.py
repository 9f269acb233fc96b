"""How much a speech sounds like each person: dialect, pet words, "du" or "Sie"."""

import numpy

from spacy_stwr.arrays import Floats, Ints, list_places
from spacy_stwr.characters.mentions.survey import Survey
from spacy_stwr.characters.timeline import PairCounts

# In words: so much of everyone's speech is added to each person's own.
_SMOOTHING = 1500
# In words: only this much of a speech is compared.
SAMPLE = 60


def compare_words(counts: numpy.ndarray, totals: numpy.ndarray, shares: numpy.ndarray) -> Floats:
    """The log ratio of a word's share in someone's speech, and its share in everyone's."""
    return numpy.log((counts / shares + _SMOOTHING) / (totals + _SMOOTHING)).clip(-2, 2)


def sum_ratios(ratios: numpy.ndarray, lengths: Ints) -> numpy.ndarray:
    """For each run of words, the sum of their ratios, tempered by the run's length."""
    sums = numpy.bincount(numpy.arange(len(lengths)).repeat(lengths), ratios)
    return (sums / numpy.sqrt(lengths + 4)).clip(-2, 2)


class Style:
    """Word counts for each person, from the speeches whose frames name or describe them."""

    def __init__(self, survey: Survey, of_mention: Ints, count: int) -> None:
        self._ids = ids = survey.text.ids
        linked = survey.mention_at[[t.speaker if t.is_framed else -1 for t in survey.turns]]
        self._speakers = numpy.append(of_mention[linked], -1)[survey.speeches]
        known = self._speakers >= 0
        self._counts = PairCounts(self._speakers[known], ids[known])
        self._totals = numpy.bincount(self._speakers[known], minlength=count + 1)
        spoken = numpy.bincount(ids[survey.speeches >= 0], minlength=ids.max() + 1)
        self._shares = (spoken + 1) / (spoken.sum() + len(spoken))

    def compare(self, starts: Ints, ends: Ints, people: Ints) -> numpy.ndarray:
        """For rows of people, a tempered log likelihood ratio; 0 for a speech that was counted."""
        rows, slots = ((self._speakers[starts, None] < 0) & (self._totals[people] > 0)).nonzero()
        lengths = (ends - starts).clip(1, SAMPLE)[rows]
        words = self._ids[list_places(starts[rows], lengths)]
        own = people[rows, slots].repeat(lengths)
        ratios = compare_words(self._counts.get(own, words), self._totals[own], self._shares[words])
        result = numpy.zeros(people.shape)
        result[rows, slots] = sum_ratios(ratios, lengths)
        return result
