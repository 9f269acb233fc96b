"""Words that could name a speaker (section 3.4.4)."""

from spacy_stwr.features.view import Features, View, of_previous, shift


def speaker_features(view: View) -> Features:
    """Candidates are pronouns, the names of persons, and nouns for persons."""
    named = view.entity.equals("PER")
    others = view.tag.equals("PPER", "PIS", "PDS") | (
        view.pos.equals("NOUN") & view.lemma.among(view.lists.person_nouns)
    )
    features = {
        "speaker_is_subject": view.has((named | others) & view.dep.equals("sb")),
        "speaker_count": view.count((named & ~shift(named, 1)) | (others & ~named)),
    }
    return features | of_previous(features)
