"""Our addition: some features of the segments around a segment."""

import numpy

from spacy_stwr.features.view import Features, View, shift, total
from spacy_stwr.german.words import SENTENCE_ENDS

_CUES = ("syntax_direct_cue", "syntax_indirect_cue", "syntax_reported_cue")
_ADJACENT = (
    *(*_CUES, "syntax_inquit_share", "syntax_has_dass_or_ob", "syntax_has_zu_infinitive"),
    *("syntax_is_object_clause", "any_subjunctive", "begins_with_conjunction", "context_quoted"),
)
_AROUND = (
    *("any_subjunctive", "any_present", "any_past", "has_question_mark", "has_würde"),
    *("syntax_has_exclamation_mark", "first_person_share", "second_person_share"),
    *("third_person_share", "modal_particle_share", "syntax_inquit_share"),
)
_REACH = 4


def _short(name: str) -> str:
    return name.removeprefix("syntax_").removeprefix("context_")


def nearby_features(view: View, features: Features) -> Features:
    """`features` are the segments' own. "Around" counts segments, up to four on either side."""
    found: Features = {}
    for side, steps in [("previous", 1), ("next", -1)]:
        found |= {f"{side}_{_short(name)}": shift(features[name], steps) for name in _ADJACENT}
    for name in _AROUND:
        found[f"around_{_short(name)}"] = total(features[name] > 0, -_REACH, _REACH)
    sentences = 1 + shift(view.has(view.form.among(SENTENCE_ENDS)), 1).cumsum()
    for side, sign in [("earlier", 1), ("later", -1)]:
        distances = [sign * distance for distance in range(1, _REACH + 1)]
        same = numpy.array([shift(sentences, steps) == sentences for steps in distances])
        found[f"{side}_segments_in_sentence"] = same.sum(axis=0)
        for name in (*_CUES, "any_subjunctive", "syntax_has_dass_or_ob"):
            seen = numpy.array([shift(features[name], steps) for steps in distances]) * same
            found[f"{side}_{_short(name)}_in_sentence"] = seen.max(axis=0)
    return {f"nearby_{name}": values for name, values in found.items()}
