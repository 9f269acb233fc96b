"""How much a speech sounds like each person: dialect, pet words, "du" or "Sie"."""

import numpy

from spacy_stwr.arrays import Floats, Ints
from spacy_stwr.characters.mentions.survey import Survey
from spacy_stwr.characters.timeline import PairCounts

# In words: so much of everyone's speech is added to each person's own.
_SMOOTHING = 1500
# In words: only this much of a speech is compared.
_SAMPLE = 60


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

    def compare(self, starts: Ints, ends: Ints, people: Ints) -> Floats:
        """For rows of people, a tempered log likelihood ratio; 0 for a speech that was counted."""
        lengths = (ends - starts).clip(1, _SAMPLE)
        firsts = lengths.cumsum() - lengths
        units = numpy.arange(lengths.sum()) + (starts - firsts).repeat(lengths)
        words, own = self._ids[units][:, None], people.repeat(lengths, axis=0)
        expected = self._counts.get(own, words) / self._shares[words] + _SMOOTHING
        ratios = numpy.log(expected / (self._totals[own] + _SMOOTHING)).clip(max=2)
        sums = numpy.add.reduceat(ratios, firsts) / numpy.sqrt(lengths + 4)[:, None]
        return sums.clip(-2, 2) * (self._speakers[starts] < 0)[:, None]
