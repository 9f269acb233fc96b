"""Find the tokens of inquit clauses, by reporting words and word order."""

import numpy

from spacy_stwr.arrays import Bools
from spacy_stwr.features.view import View, shift

# The least share of a verb's uses that introduce direct or indirect stretches.
_USUAL = 0.25
_HIGHEST_PENALTY = 3


def find_inquits(view: View) -> Bools:
    """Frames in or after a stretch ("sagte er leise"): from a reporting verb to the next mark.

    "glaube ich" and "weißt du" belong to the speech, so the present tense needs the third person.
    """
    narrated = view.morph.contains("Tense=Past", "Person=3") & ~view.morph.contains("Mood=Sub")
    follows = ~shift(view.is_word, 1) & view.form.map(str.islower)
    usual = view.of_entries(lambda entry: entry.rates[0] + entry.rates[1]) >= _USUAL
    verbs = usual & view.is_finite & narrated & follows
    begun = numpy.maximum.accumulate(numpy.where(verbs, view.places, -1))
    return begun > numpy.maximum.accumulate(numpy.where(view.is_word, -1, view.places))


def find_openings(view: View, breaks: Bools) -> Bools:
    """Frames before a stretch: a segment's tokens up to a break that follows a reporting word."""
    typical = view.of_entries(lambda entry: entry.penalty <= _HIGHEST_PENALTY) > 0
    ends = breaks & (view.so_far(typical) > 0)
    return view.has(ends)[view.owners] & (view.so_far(ends) - ends == 0)
