"""Features for a name's gender: its titles, its first name, and the pronouns after it."""

from collections import defaultdict

import numpy

from spacy_stwr.arrays import Floats, Ints
from spacy_stwr.characters.linking.names import Name
from spacy_stwr.characters.mentions.table import Mentions
from spacy_stwr.characters.network import Features
from spacy_stwr.characters.text import shifted
from spacy_stwr.characters.vocabulary import HE, SHE, Category

_POSSESSIVES = {
    stem + end: gender
    for stem, gender in [("sein", HE), ("ihr", SHE)]
    for end in ("e", "en", "em", "er", "es")
}
_ENDINGS = {
    "a": ("a",),
    "ine": ("ine", "ette"),
    "e": ("e",),
    "ke": ("ke",),
    "i": ("i", "y"),
    "small": ("chen", "ken", "lein", "li", "le", "l"),
}
_ENDEARING = {
    HE: {"lieber", "guter", "armer", "bester", "teurer", "theurer", "mein", "dein", "unser"},
    SHE: {"liebe", "teure", "theure", "meine", "deine", "unsere"},
}
_RELATIVE = {HE: {"der", "den", "dem", "dessen", "welcher"}, SHE: {"die", "deren", "welche"}}
_NEUTER = ("chen", "lein", "le", "ken")
# In units: the maximum distance between a subject and a pronoun that refers to it.
_MAX_DISTANCE = 25


def _find_following_pronouns(mentions: Mentions) -> Floats:
    """For each narrated subject, the gender of the next pronoun before any other mention."""
    text = mentions.text
    genders = {"er": HE, "sie": SHE} | _POSSESSIVES
    places = (text.among(genders) & (mentions.usage.speech < 0)).nonzero()[0]
    found = numpy.array([*(genders[text.forms[at].lower()] for at in places.tolist()), 0])
    following = places.searchsorted(mentions.ends)
    at = numpy.append(places, 2 * len(text) + _MAX_DISTANCE)[following]
    narrated = mentions.starts[mentions.is_narrated]
    next_mention = numpy.append(narrated, 2 * len(text))[narrated.searchsorted(mentions.ends)]
    is_clear = (at < next_mention) & (at - mentions.ends < _MAX_DISTANCE)
    # "Das Fränzchen hob seine Hand" says nothing of her gender.
    is_neuter = text.where(lambda form: form.endswith(_NEUTER))[mentions.ends - 1]
    is_clear &= ~(is_neuter & text.beginning_with(("sein", "Sein"))[at.clip(max=len(text) - 1)])
    return found[following] * (is_clear & mentions.is_subject & mentions.is_narrated)


def _find_agreement(mentions: Mentions) -> Ints:
    """The gender of a word that agrees with each mention: "liebe Lene", "Karl, der ging"."""
    text = mentions.text
    before, after = (
        text.among(table[SHE]) * SHE + text.among(table[HE]) * HE
        for table in (_ENDEARING, _RELATIVE)
    )
    is_clause = shifted(text.among({","}), 1) & ~shifted(text.is_capitalised, -1)
    is_neuter = text.where(lambda form: form.endswith(_NEUTER))
    endearing, relative = shifted(before, 1) * ~is_neuter, shifted(after * is_clause, -2)
    return numpy.sign(endearing[mentions.starts] + relative[mentions.ends - 1])


def describe_genders(mentions: Mentions, names: dict[Name, list[int]]) -> Features:
    """Return a row of features for each name. Positive values suggest female."""
    rows = numpy.full(len(mentions), len(names))
    for row, numbers in enumerate(names.values()):
        rows[numbers] = row
    has_title, explained = mentions.flag("titles"), mentions.appositions
    beside = numpy.append(mentions.genders, 0)[explained]
    beside[explained[explained >= 0]] += mentions.genders[explained >= 0]
    features: Features = {}
    for kind, votes in {
        "titles": mentions.genders * has_title,
        "articles": mentions.genders * ~has_title,
        "appositions": beside,
        "agreement": _find_agreement(mentions),
        "pronouns": _find_following_pronouns(mentions),
    }.items():
        lead, total = (numpy.bincount(rows, v, len(names) + 1)[:-1] for v in (votes, abs(votes)))
        features |= {f"{kind}_{doubt}": lead / (total + doubt) for doubt in (1, 6)}
    words = [name.first or name.last for name in names]
    is_first = numpy.array([bool(name.first) for name in names])
    listed = [mentions.vocabulary.words.get(word.partition("-")[0], ("", 0)) for word in words]
    for category in (Category.FIRST_NAME, Category.RARE_NAME):
        genders = numpy.array([gender * (own == category) for own, gender in listed])
        features |= {
            f"{category}_first": genders * is_first,
            f"{category}_last": genders * ~is_first,
        }
    # "Kaya" may be a woman's first name, but not in a text with an "Emre Kaya".
    bearers = defaultdict(list)
    for name, (_, gender) in zip(names, listed, strict=True):
        if name.first and name.last:
            bearers[name.last].append(gender)
    theirs = [[] if name.first else bearers[name.last] for name in names]
    is_surname = numpy.array(list(map(bool, theirs)))
    for kind, endings in _ENDINGS.items():
        features[f"ends_in_{kind}"] = numpy.array([word.endswith(endings) for word in words])
    for key in [key for key in features if key.startswith("ends_in") or key.endswith("_last")]:
        features[key] = features[key] * ~is_surname
    features["bearers"] = numpy.array([sum(own) / max(len(own), 1) for own in theirs])
    return features | {"is_first": is_first, "is_surname": is_surname}
