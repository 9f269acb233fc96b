"""Two people keep to "du" or to "Sie": whoever says "Herr Baron" is not the baron's wife."""

import numpy

from spacy_stwr.arrays import Floats, Ints
from spacy_stwr.characters.casting.people import FIRST
from spacy_stwr.characters.dialogue.exchange import Exchange
from spacy_stwr.characters.timeline import PairCounts
from spacy_stwr.characters.vocabulary import Sort

# In turns: how much a pair must have said before its habit counts by half.
_DOUBT = 3.0


def _find_registers(exchange: Exchange) -> Ints:
    """For each turn: 1 if it is formal, -1 if it is familiar, and 0 for neither or both."""
    survey, columns = exchange.survey, exchange.columns
    titled = [bool(m.titles) and m.titles[0].sort == Sort.ADDRESS for m in survey.mentions]
    calls = survey.starts[survey.is_vocative & numpy.array(titled, dtype=bool)]
    defers = calls.searchsorted(exchange.end) > calls.searchsorted(exchange.start)
    familiar = columns["is_familiar"]
    return ((columns["is_formal"] | (defers & ~familiar)) * 1 - familiar) * columns["is_direct"]


def weigh_registers(exchange: Exchange, candidates: Ints, pairs: Floats) -> Floats:
    """For each turn and pair, how well the turn fits the pair's habit, with 1 for no evidence.

    The habits are counted over the other turns, each under its likeliest pair in `pairs`.
    """
    registers, weights = _find_registers(exchange), numpy.ones_like(pairs)
    (rows,) = registers.nonzero()
    if not len(rows):
        return weights
    own, people = registers[rows], candidates[rows]
    speaks, hears = numpy.divmod(pairs[rows].reshape(len(rows), -1).argmax(axis=1), pairs.shape[1])
    each = numpy.arange(len(rows))
    likeliest, chances = (people[each, speaks], people[each, hears]), pairs[rows, speaks, hears]
    asked = people[:, :, None], people[:, None, :]
    turns = PairCounts(*likeliest, chances).get(*asked)
    leaning = PairCounts(*likeliest, chances * own).get(*asked) * own[:, None, None]
    turns[each, speaks, hears] -= chances
    leaning[each, speaks, hears] -= chances
    is_pair = (asked[0] >= FIRST) & (asked[1] >= FIRST)
    weights[rows] += is_pair * leaning / (turns + _DOUBT)
    return weights
