"""Words of the reporting lexicon (section 3.4.5)."""

from spacy_stwr.features.view import Features, View, of_previous
from spacy_stwr.german.lexicon import PENALTIES


def reporting_features(view: View) -> Features:
    """`reporting_word_2` stands for the words of penalty 2 or lower."""
    listed = view.strength > 0
    nouns = view.of_entries(lambda entry: entry.is_noun) > 0
    marked = view.of_entries(lambda entry: entry.reported_only) > 0
    kinds = {"reporting_verb": listed & ~nouns, "reporting_noun": nouns}
    for penalty in PENALTIES:
        typical = view.strength >= len(PENALTIES) - penalty
        kinds[f"reporting_word_{penalty}"] = typical
        kinds[f"reported_only_word_{penalty}"] = typical & marked
    features: Features = {}
    for name, flags in kinds.items():
        found = view.count(flags)
        features |= {f"has_{name}": found > 0, f"count_{name}": found}
    return features | of_previous(features)
