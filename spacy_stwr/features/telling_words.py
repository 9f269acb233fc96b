"""Other telling words (section 3.4.6)."""

import numpy

from spacy_stwr.features.view import Features, View

CONJUNCTIONS = (
    *("dass", "ob", "was", "wann", "warum", "weshalb", "wie", "wieso", "wo", "wodurch", "womit"),
    *("worauf", "woraus", "worin"),
)
_SHARES = {
    "deictic": ("heute", "morgen", "gestern", "jetzt", "hier"),
    "modal_particle": ("ja", "nein", "wohl", "schon", "eigentlich", "sowieso", "eben"),
    "negation": ("nein", "nicht", "kein", "keine", "keinem", "keinen", "keiner", "keines"),
}
_BODY = {
    "face": ("Gesicht", "Mund", "Augenbraue", "Auge", "Stirn", "Lippe", "Nase", "Nasenflügel"),
    "gesture": ("Hand", "Arm", "Handfläche", "Finger", "Schulter", "Faust"),
    "voice": ("Stimme", "Ton", "Tonhöhe", "Tonfall", "Stimmlage", "Atem"),
}


def word_features(view: View) -> Features:
    no_noun = ~view.pos.equals("NOUN")  # "der Morgen" is not deictic.
    features = {
        f"{name}_share": view.share(view.spelled(*words) & no_noun)
        for name, words in _SHARES.items()
    }
    features |= {f"has_{name}_word": view.has(view.lemma.among(w)) for name, w in _BODY.items()}
    uses = view.owners * len(view.lemma.strings) + view.lemma.codes
    _, which, counts = numpy.unique(uses, return_inverse=True, return_counts=True)
    return features | {
        "begins_with_conjunction": view.begins_with(view.spelled(*CONJUNCTIONS)),
        "has_repetition": view.has((counts[which] > 1) & view.is_word),
    }
