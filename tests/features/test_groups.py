"""Every feature on German text. The segment that a case is about stands in brackets."""

from functools import cache

import numpy
import pytest
from spacy.tokens import Doc

from spacy_stwr.features.extraction import get_names
from spacy_stwr.features.history import history_features
from spacy_stwr.features.tags import COARSE_TAGS, FINE_TAGS, tag_features
from spacy_stwr.features.view import View
from spacy_stwr.german.lexicon import PENALTIES, dictionary_word, read_lexicon
from spacy_stwr.german.lists import shipped_lists

SOME = "above 0"
CASES = {
    "[Der Hund bellte.]": {"tag_NN": 1 / 4, "pos_VERB": 1 / 4, "tag_ADV": 0, "entity_count": 0},
    "[Karl Müller fuhr nach Berlin.]": {
        **{"entity_person": 1, "entity_location": 1, "entity_count": 2},
        **{"speaker_is_subject": 1, "speaker_count": 1},
    },
    "[Die SPD lobte die deutsche Sprache.]": {"entity_organisation": 1, "entity_other": 1},
    "[Er sagte:] »Komm!«": {"has_colon": 1, "in_quotes": 0, "syntax_direct_cue": SOME},
    "Er sagte: [»Kommst du?«]": {
        **{"previous_has_colon": 1, "has_question_mark": 1, "emphatic_share": 1 / 5},
        **{"opening_marks": 1, "closing_marks": 1, "in_quotes": 1},
        **{"sentence_end_before_closing_mark": 1, "comma_after_closing_mark": 0},
    },
    "»Ich kam, ich sah, [ich siegte«,] sagte er.": {
        **{"previous_segments_in_quotes": 2, "comma_after_closing_mark": 1, "ends_with_comma": 1},
        **{"previous_five_only_first_person": 1, "previous_five_mixed_person": 0},
    },
    "[Das ist Hans' Hut.]": {"opening_marks": 0, "closing_marks": 0, "in_quotes": 0},
    "Er ging. [Ich gebe dir meinen Hut.]": {
        **{"first_person_share": 2 / 6, "second_person_share": 1 / 6, "third_person_share": 0},
        **{"first_or_second_person_share": 3 / 6, "previous_five_only_third_person": 1},
        **{"any_present": 1, "all_present": 1, "any_past": 0},
    },
    "Ich sah ihn. [Er ging.]": {
        **{"previous_five_mixed_person": 1, "third_person_share": 1 / 3},
        **{"any_past": 1, "all_past": 1, "any_indicative": 1, "all_indicative": 1},
    },
    "[Welch ein Tag!]": {"all_past": 0, "all_indicative": 0, "syntax_has_exclamation_mark": 1},
    "Sie sagte, [dass er krank sei.]": {
        **{"any_subjunctive": 1, "all_subjunctive": 1, "embedded_clause": 1},
        **{"begins_with_conjunction": 1, "syntax_has_dass_or_ob": 1, "syntax_is_object_clause": 1},
        **{"syntax_has_present_subjunctive": 1, "syntax_below_subjunctive": SOME},
        **{"syntax_begins_in_lower_case": 1, "syntax_is_main_clause": 0},
        **{
            f"syntax_{relation}_{name}_cue": SOME
            for relation in ("governed_by", "below", "in_complement_of")
            for name in ("direct", "indirect", "reported")
        },
    },
    "[Sie sagte,] daß er krank sei.": {
        **{"clause_complement": 1, "noun_complement": 0, "syntax_is_main_clause": 1},
        **{"has_reporting_verb": 1, "count_reporting_verb": 1, "has_reporting_noun": 0},
        **{"syntax_indirect_cue": SOME},
    },
    "[Sie erzählte eine Geschichte.]": {"noun_complement": 1, "syntax_reported_cue": SOME},
    "[Auf die Frage kam keine Antwort.]": {
        **{"has_reporting_noun": 1, "count_reporting_noun": 2, "negation_share": 1 / 7},
    },
    "[Morgen würde er reisen.]": {"has_würde": 1, "würde_with_infinitive": 1},
    "[Er würde Pfarrer.]": {"has_würde": 1, "würde_with_infinitive": 0},
    "[Die Mutter sah den Grafen.]": {"speaker_is_subject": 1, "speaker_count": 2},
    "[Der Stein traf ihn.]": {"speaker_is_subject": 0, "speaker_count": 1},
    "[Heute ist er ja schon hier.]": {"deictic_share": 2 / 7, "modal_particle_share": 2 / 7},
    "[Der Morgen graute.]": {"deictic_share": 0, "has_repetition": 0},
    "[Sie hob die Augen zur Hand.]": {"has_face_word": 1, "has_gesture_word": 1},
    "[Seine Stimme klang müde.]": {"has_voice_word": 1, "has_face_word": 0},
    "[Nie, nie wieder!]": {"has_repetition": 1},
    "Er kam. [Sie ging fort.]\n\nEs regnete.": {
        **{"token_length": 4, "character_length": 12, "ends_paragraph": 1},
        **{"token_length_with_previous": 7, "character_length_with_previous": 18},
    },
    "[Er kam und] setzte sich.": {"ends_paragraph": 0, "syntax_ends_with_und": 1},
    "Er kam und [setzte sich.]": {"syntax_is_conjunct": 1, "syntax_begins_with_finite_verb": 1},
    "Er sah den Mann, [der dort stand.]": {"syntax_is_relative_clause": 1},
    "Er blieb, [weil es regnete.]": {"syntax_is_adverbial_clause": 1},
    "Er bat sie, [bald zu kommen.]": {"syntax_has_zu_infinitive": 1},
    "»Komm her!« [rief der Alte.]": {
        **{"syntax_inquit_share": 3 / 4, "context_after_closing": SOME, "context_quoted": 0},
        **{"context_near_previous_mark": SOME, "context_quoted_share": SOME},
    },
    "[Ich sah dich an.] »Komm her!«": {
        **{"context_before_opening": 1, "context_near_next_mark": SOME, "context_has_marks": SOME},
        **{"context_first_person_share": SOME, "context_second_person_share": SOME},
    },
    "»Er kam, [er sah,] er siegte.«": {
        **{"context_after_opening": 1, "context_before_closing": 1, "context_in_pair": 1},
        **{"context_pair_length": SOME, "context_pair_ends_in_punctuation": 1},
        **{"context_quoted": 1, "context_quotation_rule": 1, "context_in_inner_pair": 0},
        **{"nearby_earlier_segments_in_sentence": 1, "nearby_later_segments_in_sentence": 1},
    },
    "»Er rief: [›Komm her!‹] Ich ging.«": {"context_in_inner_pair": 1},
    "»Er kam, [er sah.]": {"context_after_stray_opening": 1, "context_in_pair": 0},
    "[Er kam,] er sah.«": {"context_before_stray_closing": 1},
}
STORY = (
    "Die Mutter plauderte lange. »Kommst du?« fragte sie. »Ich gehe ja schon!« Er sagte, daß er "
    "müde sei, und bat sie, bald zu gehen, ob sie wolle, sagte er.\n\nAuf die Frage würde er "
    "schweigen. Es regnete."
)
# A word for each tag, the rare ones included, which the tagger would seldom give.
TAGGED = (
    "alte/ADJA/ADJ schnell/ADJD/ADV bald/ADV/ADV wegen/APPO/ADP in/APPR/ADP im/APPRART/ADP "
    "an/APZR/ADP der/ART/DET zwei/CARD/NUM merci/FM/X ach/ITJ/INTJ als/KOKOM/ADP und/KON/CCONJ "
    "um/KOUI/SCONJ weil/KOUS/SCONJ Effi/NE/PROPN Haus/NN/NOUN Bahn/NNE/PROPN jener/PDAT/DET "
    "dies/PDS/PRON kein/PIAT/DET man/PIS/PRON er/PPER/PRON mein/PPOSAT/DET meins/PPOSS/PRON "
    "dessen/PRELAT/DET die/PRELS/PRON sich/PRF/PRON dafür/PROAV/ADV allzu/PTKA/PART "
    "ja/PTKANT/PART nicht/PTKNEG/PART aus/PTKVZ/ADP zu/PTKZU/PART welche/PWAT/DET wo/PWAV/ADV "
    "wer/PWS/PRON An-/TRUNC/X ist/VAFIN/AUX sei/VAIMP/AUX sein/VAINF/AUX gewesen/VAPP/AUX "
    "kann/VMFIN/AUX können/VMINF/AUX gekonnt/VMPP/AUX geht/VVFIN/VERB geh/VVIMP/VERB "
    "gehen/VVINF/VERB auszugehen/VVIZU/VERB gegangen/VVPP/VERB B3/XY/X (/$(/PUNCT ,/$,/PUNCT "
    "./$./PUNCT"
)


@pytest.fixture(scope="module")
def segments(shipped):
    nlp = shipped("features")
    return cache(lambda text: nlp(text, disable=["stwr_classifier", "stwr_medium"]))


@pytest.fixture(scope="module")
def story(segments):
    """Each feature's values along STORY."""
    group = segments(STORY).spans["stwr_segments"]
    return {name: [s._.stwr_features[name] for s in group] for name in get_names(group)}


def describe(segments, marked):
    doc_spans = segments(marked.replace("[", "").replace("]", "")).spans
    (segment,) = (s for s in doc_spans["stwr_segments"] if s.start_char == marked.index("["))
    return segment._.stwr_features


@pytest.mark.parametrize("marked", CASES)
def test_case(segments, marked):
    features, expected = describe(segments, marked), CASES[marked]
    found = {n: SOME if v == SOME and features[n] > 0 else features[n] for n, v in expected.items()}
    assert found == pytest.approx(expected, abs=1e-4)


def test_each_tag_has_its_share(shipped):
    words, tags, parts = zip(*(item.split("/") for item in TAGGED.split()), strict=True)
    doc = Doc(shipped("features").vocab, list(words), tags=list(tags), pos=list(parts))
    counts = {f"tag_{tag}": 1 for tag in FINE_TAGS}
    counts |= {f"pos_{part}": parts.count(part) for part in COARSE_TAGS}
    shares = tag_features(View(doc, [doc[:]], shipped_lists()))
    assert {name: round(share[0] * len(doc)) for name, share in shares.items()} == counts
    assert all(counts.values())


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("marked", [False, True])
def test_a_reporting_word_counts_from_its_penalty_on(segments, penalty, marked):
    own = (e for e in read_lexicon().entries if (e.penalty, e.reported_only) == (penalty, marked))
    docs = ((entry, segments(f"Sie wollte es nicht {entry.word}.")) for entry in own)
    doc = next(doc for entry, doc in docs if dictionary_word(doc[-2]) == entry.word)
    features = doc.spans["stwr_segments"][0]._.stwr_features
    for level in PENALTIES:
        for kind, counted in [("reporting", True), ("reported_only", marked)]:
            expected = counted and level >= penalty
            assert features[f"has_{kind}_word_{level}"] == expected
            assert features[f"count_{kind}_word_{level}"] == expected


@pytest.mark.parametrize("model", ["modern", "historical"])
@pytest.mark.parametrize("kind", ["reporting", "reported_only"])
def test_verbs_of_speech_are_near_the_prototypes(segments, model, kind):
    name = f"{model}_{kind}_similarity"
    speech, other = (describe(segments, f"[Sie {verb}.]")[name] for verb in ("erzählte", "schwamm"))
    assert 0 <= other < speech <= 1


def derived(story):
    """The features that repeat another one, each with that other one's values."""
    for name in story:
        for prefix in ("previous_", "nearby_previous_", "nearby_next_", "nearby_around_"):
            for group in ("", "syntax_", "context_"):
                if name.startswith(prefix) and (own := group + name[len(prefix) :]) in story:
                    yield name, story[own]
                    break
        if name.endswith("_in_sentence") and "segments" not in name:
            own = name.split("_", 2)[2].removesuffix("_in_sentence")
            yield name, story.get(own) or story[f"syntax_{own}"]


def test_features_of_the_neighbours(story, segments):
    group = segments(STORY).spans["stwr_segments"]
    sentences = numpy.cumsum([0] + [s.text.rstrip("«")[-1] in ".!?" for s in group])

    def within(values, here, places):
        return max((values[i] for i in places if sentences[i] == sentences[here]), default=0)

    rules = {
        "previous": lambda own, i: own[i - 1] if i else 0,
        "next": lambda own, i: sum(own[i + 1 : i + 2]),
        "around": lambda own, i: sum(value > 0 for value in own[max(i - 4, 0) : i + 5]),
        "earlier": lambda own, i: within(own, i, range(max(i - 4, 0), i)),
        "later": lambda own, i: within(own, i, range(i + 1, min(i + 5, len(own)))),
    }
    for name, own in derived(story):
        rule = rules[name.removeprefix("nearby_").split("_")[0]]
        assert story[name] == [rule(own, i) for i in range(len(own))], name
    assert sum(any(story[name]) for name, _ in derived(story)) > 0.9 * len(list(derived(story)))


def test_history_counts_the_labels_of_the_same_document():
    # »Komm, | bleib!« | rief er, | er sei allein. And in another document: Er ging.
    labels = numpy.array([[1, 0, 0, 0], [1, 0, 0, 1], [0, 0, 0, 0], [0, 1, 1, 0], [0, 0, 0, 0]])
    documents = numpy.array([0, 0, 0, 0, 1])
    features = history_features(labels, documents) | history_features(labels, documents, ahead=True)
    assert len(features) == 26
    assert features["direct_in_previous_segment"].tolist() == [0, 1, 1, 0, 0]
    assert features["reported_in_previous_five"].tolist() == [0, 0, 1, 1, 0]
    assert features["direct_in_previous_ten"].tolist() == [0, 1, 2, 2, 0]
    assert features["labels_in_previous_ten"].tolist() == [0, 1, 3, 3, 0]
    assert features["indirect_in_next_segment"].tolist() == [0, 0, 1, 0, 0]
    assert features["free_indirect_in_next_ten"].tolist() == [1, 1, 1, 0, 0]


def test_no_feature_is_without_a_test(story):
    tested = {name for case in CASES.values() for name, value in case.items() if value}
    assert tested <= set(story)
    rest = set(story) - tested - {name for name, _ in derived(story)}
    by_family = {name for name in rest if name.startswith(("tag_", "pos_")) or name[-1].isdigit()}
    assert rest - by_family == {name for name in story if name.endswith("_similarity")}
