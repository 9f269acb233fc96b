"""Person, mood and tense (section 3.4.2)."""

from spacy_stwr.arrays import Bools
from spacy_stwr.features.view import Features, View, total

# spaCy's German models give possessives no person.
_POSSESSIVES = {1: ("mein", "unser", "unsr"), 2: ("dein", "euer", "eur"), 3: ("sein", "ihr")}
_VERB_FORMS = {
    "indicative": "Mood=Ind",
    "subjunctive": "Mood=Sub",
    "present": "Tense=Pres",
    "past": "Tense=Past",
}


def find_pronouns(view: View, person: int) -> Bools:
    """The personal, reflexive and possessive pronouns of the first, second or third person."""
    personal = view.tag.equals("PPER", "PRF") & view.morph.contains(f"Person={person}")
    stems = view.form.map(lambda form: form.lower().startswith(_POSSESSIVES[person]))
    return personal | (view.tag.equals("PPOSAT", "PPOSS") & stems)


def person_features(view: View) -> Features:
    first, second, third = (view.share(find_pronouns(view, person)) for person in (1, 2, 3))
    had_first, had_third = total(first, -5, -1) > 0, total(third, -5, -1) > 0
    return {
        "first_person_share": first,
        "second_person_share": second,
        "first_or_second_person_share": first + second,
        "third_person_share": third,
        "previous_five_only_first_person": had_first & ~had_third,
        "previous_five_only_third_person": had_third & ~had_first,
        "previous_five_mixed_person": had_first & had_third,
    }


def verb_features(view: View) -> Features:
    """Whether any and whether all finite verbs have a form. Without a verb, neither holds."""
    features: Features = {}
    verbs = view.count(view.is_finite)
    for name, value in _VERB_FORMS.items():
        found = view.count(view.is_finite & view.morph.contains(value))
        features |= {f"any_{name}": found > 0, f"all_{name}": (found > 0) & (found == verbs)}
    return features
