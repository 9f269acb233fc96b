"""The words that each person uses and hears in the book's other scenes, by a first decision."""

import numpy

from spacy_stwr.arrays import Floats, Ints, list_places
from spacy_stwr.characters.casting.people import FIRST
from spacy_stwr.characters.dialogue.exchange import Exchange
from spacy_stwr.characters.dialogue.style import SAMPLE, compare_words, sum_ratios
from spacy_stwr.characters.timeline import FAR, PairCounts

# In units: after more narration, another scene begins.
_PAUSE = 80
# Less likely people are not weighed anew, and nor is anyone where one is nearly certain.
_LEAST_CHANCE = 0.01
_WEIGHT = 0.6


class _Words:
    """The distinct words of each direct turn's beginning, one turn after another."""

    def __init__(self, exchange: Exchange) -> None:
        lengths = (exchange.end - exchange.start).clip(1, SAMPLE) * exchange.columns["is_direct"]
        rows = numpy.arange(len(exchange)).repeat(lengths)
        keys = numpy.unique(rows * FAR + exchange.text.ids[list_places(exchange.start, lengths)])
        self.rows, self.ids = numpy.divmod(keys, FAR)
        self.lengths = numpy.bincount(self.rows, minlength=len(exchange))
        self.scenes = (exchange.begin - numpy.append(0, exchange.finish[:-1]) > _PAUSE).cumsum()
        own = self.scenes[self.rows], self.ids
        self.elsewhere = numpy.bincount(self.ids)[self.ids] - PairCounts(*own).get(*own)

    def compare(self, candidates: Ints, chances: Floats) -> numpy.ndarray:
        """Turns × slots. A scene's own turns are left out, since they tend to be wrong together."""
        likeliest = candidates[numpy.arange(len(chances)), chances.argmax(axis=1)]
        weights = chances.max(axis=1) ** 2 * (likeliest >= FIRST)
        is_open = (chances > _LEAST_CHANCE) & (chances < 1 - _LEAST_CHANCE) & (candidates >= FIRST)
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
            totals += sign * PairCounts(known, 0 * known, weights * self.lengths).get(
                asked, 0 * asked
            )
        elsewhere = self.elsewhere[places]
        ratios = compare_words(counts, totals.repeat(lengths), (elsewhere + 0.5) / len(self.ids))
        result = numpy.zeros(candidates.shape)
        result[rows, slots] = sum_ratios(ratios * (elsewhere > 0), lengths)
        return result


def weigh_habits(exchange: Exchange, candidates: Ints, pairs: Floats) -> Floats:
    """For each turn and pair, how well the turn's words fit both, with 1 for no evidence."""
    words = _Words(exchange)
    speaks, hears = (words.compare(candidates, pairs.sum(axis=side)) for side in (2, 1))
    return numpy.exp(_WEIGHT * (speaks[:, :, None] + hears[:, None, :]))
