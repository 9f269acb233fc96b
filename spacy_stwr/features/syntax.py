"""Our addition: the segment's place in its sentence, and what its reporting words introduce."""

import numpy

from spacy_stwr.arrays import Floats
from spacy_stwr.features.frames import find_inquits
from spacy_stwr.features.view import Features, Values, View
from spacy_stwr.german.lexicon import CUED_TYPES

_RELATIONS = {
    "main_clause": ("ROOT",),
    "object_clause": ("oc", "re", "sb"),
    "relative_clause": ("rc",),
    "adverbial_clause": ("mo",),
    "conjunct": ("cj", "cd"),
}


def _inherit(view: View, values: Values) -> Values:
    """For each token, the highest value of itself and its ancestors."""
    ancestors = view.heads
    for _ in range(6):
        values, ancestors = numpy.maximum(values, values[ancestors]), ancestors[ancestors]
    return values


def cue_rates(view: View) -> dict[str, Floats]:
    """For each type, the share of each token's uses in which it introduces that type."""
    return {
        name: view.of_entries(lambda entry, column=column: entry.rates[column])  # type: ignore[misc]
        for column, name in enumerate(CUED_TYPES)
    }


def syntax_features(view: View) -> Features:
    is_root, verbs = view.heads == view.places, view.pos.equals("VERB", "AUX")
    hangs_outside = (view.owners[view.heads] != view.owners) & view.is_word
    tops = (hangs_outside | is_root) & (verbs | view.dep.equals("cd"))
    complements = view.dep.equals(*_RELATIONS["object_clause"]) & verbs
    subjunctive = view.is_finite & view.morph.contains("Mood=Sub")
    features: Features = {
        f"is_{name}": view.has(tops & view.dep.among(deps)) for name, deps in _RELATIONS.items()
    }
    for name, rates in cue_rates(view).items():
        # In "er hat gesagt, dass" the clause may hang on either verb.
        shared = rates.copy()
        lifted = view.dep.equals("oc", "pd", "oa") & ~hangs_outside
        numpy.maximum.at(shared, view.heads[lifted], rates[lifted])
        governing = shared[view.heads] * ~is_root
        features |= {
            f"{name}_cue": view.highest(rates),
            f"governed_by_{name}_cue": view.highest(governing * hangs_outside),
            f"below_{name}_cue": view.share(_inherit(view, governing)),
            f"in_complement_of_{name}_cue": view.share(_inherit(view, governing * complements)),
        }
    features |= {
        "below_subjunctive": view.share(_inherit(view, subjunctive)),
        "has_present_subjunctive": view.has(subjunctive & view.morph.contains("Tense=Pres")),
        "has_zu_infinitive": view.has(view.tag.equals("PTKZU", "VVIZU")),
        "has_dass_or_ob": view.has(view.spelled("dass", "ob")),
        "begins_with_finite_verb": view.begins_with(view.is_finite),
        "begins_in_lower_case": view.begins_with(view.form.map(str.islower)),
        "ends_with_und": view.ends_with(view.form.equals("und")),
        "has_exclamation_mark": view.has(view.form.equals("!")),
        "inquit_share": view.share(find_inquits(view)),
    }
    return {f"syntax_{name}": numpy.round(values * 1.0, 2) for name, values in features.items()}
