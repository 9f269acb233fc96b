import pytest

from spacy_stwr.german.lexicon import (
    PENALTIES,
    dictionary_word,
    read_lexicon,
    read_person_nouns,
    write_lexicon,
)

ENTRIES = {entry.word: entry for entry in read_lexicon().entries}


@pytest.mark.parametrize(
    ("word", "medium"), [("sagen", "speech"), ("denken", "thought"), ("schreiben", "writing")]
)
def test_typical_words_have_a_low_penalty_and_their_medium(word, medium):
    assert ENTRIES[word].penalty <= 1
    assert ENTRIES[word].medium == medium


def test_every_penalty_is_used_and_some_words_only_report():
    assert {entry.penalty for entry in ENTRIES.values()} == set(PENALTIES)
    assert ENTRIES["plaudern"].reported_only
    assert not ENTRIES["fragen"].reported_only
    assert "Tisch" not in ENTRIES


def test_a_separable_verb_is_one_word(shipped):
    doc = shipped("features")("Der Alte rief voller Freude aus, er sei gerettet.")
    assert dictionary_word(doc[2]) == "ausrufen"
    assert read_lexicon().look_up(doc[2]) is ENTRIES["ausrufen"]


@pytest.mark.parametrize(
    ("clause", "words"),
    [
        ("er rief laut aus", ["ausrufen"]),
        ("er rief laut", ["rufen"]),
        ("ſie ſagte", ["sagen"]),
        ("Fragte er", ["fragen"]),
        ("die Frage", ["Frage"]),
        ("sie theilte es mit", ["mitteilen"]),
    ],
)
def test_forms_are_found_in_any_spelling(clause, words):
    assert [entry.word for entry in read_lexicon().search_forms(clause.split())] == words


def test_the_file_keeps_every_entry(tmp_path):
    write_lexicon(ENTRIES.values(), tmp_path / "words.tsv")
    assert read_lexicon(tmp_path / "words.tsv").entries == list(ENTRIES.values())


def test_person_nouns_go_beyond_the_corpus():
    assert {"Mutter", "Graf", "Ministerin", "Polizist"} <= read_person_nouns()
    assert not {"Tisch", "Wald", "Fenster"} & read_person_nouns()
