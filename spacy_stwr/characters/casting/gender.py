"""A name's gender, from its titles, its first name, and the pronouns that follow it."""

import numpy

from spacy_stwr.arrays import Floats
from spacy_stwr.characters.casting.survey import Survey
from spacy_stwr.characters.vocabulary import HE, SHE

_POSSESSIVES = {
    stem + end: gender
    for stem, gender in [("sein", HE), ("ihr", SHE)]
    for end in ("e", "en", "em", "er", "es")
}
# In units: how far a pronoun may stand from the subject that it takes up.
_REACH = 25


def find_following_pronouns(survey: Survey) -> Floats:
    """For each subject in the narration, the gender of the next pronoun before any other mention."""
    text = survey.text
    genders = {"er": HE, "sie": SHE} | _POSSESSIVES
    places = (text.among(genders) & (survey.speeches < 0)).nonzero()[0]
    found = numpy.array([*(genders[text.forms[at].lower()] for at in places.tolist()), 0])
    following = places.searchsorted(survey.ends)
    at = numpy.append(places, 2 * len(text) + _REACH)[following]
    told = survey.starts[~survey.in_speech]
    next_mention = numpy.append(told, 2 * len(text))[told.searchsorted(survey.ends)]
    is_clear = (at < next_mention) & (at - survey.ends < _REACH)
    return found[following] * (is_clear & survey.is_subject & ~survey.in_speech)


def weigh_gender(*, listed: int, name: str, marks: list[int], pronouns: list[float]) -> float:
    """From -1 for surely male to 1 for surely female. `listed` is the first name's gender."""
    odds = 3.0 * listed + (0.7 if name.endswith(("a", "e", "chen", "le", "lein")) else -0.2)
    for votes, weight, doubt in [(marks, 6.0, 0.7), (pronouns, 5.0, 4.0)]:
        odds += weight * sum(votes) / (sum(map(abs, votes)) + doubt)
    return float(numpy.tanh(odds / 2))
