"""A name's gender, from its titles, its first name, and the pronouns that follow it."""

import numpy

from spacy_stwr.arrays import Floats, Ints
from spacy_stwr.characters.mentions.survey import Survey
from spacy_stwr.characters.text import shifted
from spacy_stwr.characters.vocabulary import HE, SHE

_POSSESSIVES = {
    stem + end: gender
    for stem, gender in [("sein", HE), ("ihr", SHE)]
    for end in ("e", "en", "em", "er", "es")
}
# The log odds of female that a name's ending gives.
_ENDINGS: list[tuple[str | tuple[str, ...], float]] = [
    ("a", 1.0),
    ("ine", 0.7),
    ("ette", 0.7),
    ("ke", -0.4),
    (("e", "i", "y", "chen", "ken", "l"), 0.1),
]
_ENDEARING = {
    HE: {"lieber", "guter", "armer", "bester", "teurer", "theurer", "mein", "dein", "unser"},
    SHE: {"liebe", "teure", "theure", "meine", "deine", "unsere"},
}
_RELATIVE = {HE: {"der", "den", "dem", "dessen", "welcher"}, SHE: {"die", "deren", "welche"}}
_NEUTER = ("chen", "lein", "le", "ken")
# In units: how far a pronoun may stand from the subject that it takes up.
_REACH = 25


def find_following_pronouns(survey: Survey) -> Floats:
    """For each narrated subject, the gender of the next pronoun before any other mention."""
    text = survey.text
    genders = {"er": HE, "sie": SHE} | _POSSESSIVES
    places = (text.among(genders) & (survey.speeches < 0)).nonzero()[0]
    found = numpy.array([*(genders[text.forms[at].lower()] for at in places.tolist()), 0])
    following = places.searchsorted(survey.ends)
    at = numpy.append(places, 2 * len(text) + _REACH)[following]
    told = survey.starts[~survey.in_speech]
    next_mention = numpy.append(told, 2 * len(text))[told.searchsorted(survey.ends)]
    is_clear = (at < next_mention) & (at - survey.ends < _REACH)
    # "Das Fränzchen hob seine Hand" says nothing of her gender.
    is_neuter = text.where(lambda form: form.endswith(_NEUTER))[survey.ends - 1]
    is_clear &= ~(is_neuter & text.beginning_with(("sein", "Sein"))[at.clip(max=len(text) - 1)])
    return found[following] * (is_clear & survey.is_subject & ~survey.in_speech)


def find_agreement(survey: Survey) -> Ints:
    """The gender of a word that agrees with each mention: "liebe Lene", "Karl, der ging"."""
    text = survey.text
    before, after = (
        text.among(table[SHE]) * SHE + text.among(table[HE]) * HE
        for table in (_ENDEARING, _RELATIVE)
    )
    is_clause = shifted(text.among({","}), 1) & ~shifted(text.is_capitalised, -1)
    is_neuter = text.where(lambda form: form.endswith(_NEUTER))
    endearing, relative = shifted(before, 1) * ~is_neuter, shifted(after * is_clause, -2)
    return numpy.sign(endearing[survey.starts] + relative[survey.ends - 1])


def weigh_gender(
    name: str, *, listed: int, titles: Ints, articles: Ints, agreement: Ints, pronouns: Floats
) -> float:
    """From -1 for surely male to 1 for surely female. `listed` is the first name's gender.

    Each kind of vote has a greatest weight, of which it reaches half at some number of votes.
    """
    odds = 4.0 * listed + next((odds for end, odds in _ENDINGS if name.endswith(end)), -0.4)
    kinds: list[numpy.ndarray] = [titles, articles, agreement, pronouns]
    for votes, weight, half in zip(kinds, (6, 4, 5, 6), (1, 3, 3, 6), strict=True):
        odds += weight * votes.sum() / (abs(votes).sum() + half)
    return float(numpy.tanh(odds / 2))
