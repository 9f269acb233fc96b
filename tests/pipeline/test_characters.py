import pickle
import subprocess
import sys
import textwrap

import pytest
import spacy
from files import seeded
from hypothesis import given
from hypothesis import strategies as st
from markup import from_markup
from project import ROOT
from spacy.training import Example

import spacy_stwr
from spacy_stwr import Character, StwrError
from spacy_stwr.records import to_doc, to_record

DIALOGUE = (
    "Berta trat zu Konrad an den Zaun.\n\n»Ist das unser Wagen?«\n\n»Vermutlich.«\n\n"
    "»Er kommt spät.«\n\n»Die Brücke ist gesperrt.«"
)
STORY = (ROOT / "examples/erzaehlung.txt").read_text("utf-8")


def names(doc, layer="characters"):
    return [[c.name for c in span._.get(f"stwr_{layer}")] for span in doc.spans["stwr"]]


@pytest.fixture
def component(nlp):
    return nlp.get_pipe("stwr_characters")


@pytest.mark.parametrize(("first", "second"), [("Berta", "Konrad"), ("Konrad", "Berta")])
def test_a_users_character_is_kept_and_the_dialogue_follows(nlp, component, first, second):
    doc = nlp(DIALOGUE)
    cast = {character.name: character for character in doc._.stwr_cast}
    doc.spans["stwr"][2]._.stwr_characters = [cast[first]]
    component(doc)
    assert names(doc) == [[first], [second]] * 2
    assert names(doc, "addressees") == [[second], [first]] * 2
    assert [span._.stwr_character_score == 1 for span in doc.spans["stwr"]] == [0, 0, 1, 0]


def test_a_character_whom_the_text_never_names_can_be_set(nlp, component):
    doc = nlp(DIALOGUE)
    doc.spans["stwr"][0]._.stwr_characters = [Character(name="Stimme von oben")]
    doc.spans["stwr"][1]._.stwr_addressees = []
    component(doc)
    assert (names(doc)[0], names(doc, "addressees")[1]) == (["Stimme von oben"], [])


def test_inside_a_speech_ich_is_its_speaker_and_du_its_addressee(nlp):
    doc = nlp("»Ich dachte, es regne. Und du sagtest, es sei trocken, Karl«, rief Anna.")
    assert names(doc) == [["Anna"], ["Anna"], ["Karl"]]


def test_it_works_on_stretches_that_a_user_made(component, nlp):
    record = from_markup(
        "[direct »Komm«], sagte Anna, [direct »es ist spät.«]\n\n"
        "Karl erwiderte: [direct »Gleich.«]\n\nDer Wirt meinte, [indirect es sei Zeit]."
    )
    assert names(component(to_doc(record, nlp))) == [["Anna"], ["Anna"], ["Karl"], ["Wirt"]]


def test_a_speaker_mention_never_contradicts_the_character(nlp, component):
    doc = nlp("Anna sah Karl an.\n\n»Komm«, sagte Karl.")
    (span,) = doc.spans["stwr"]
    span._.stwr_characters = [Character(name="Anna")]
    assert [mention.text for mention in component(doc).spans["stwr"][0]._.stwr_speakers] == ["Anna"]


def test_a_second_run_changes_nothing(nlp, component):
    doc = nlp(STORY + DIALOGUE)
    first = to_record(doc)
    assert first.cast
    assert to_record(component(doc)) == first


def test_line_wraps_change_nothing(nlp):
    wrapped = "\n\n".join(textwrap.fill(part, 40) for part in STORY.split("\n\n"))
    assert names(nlp(wrapped)) == names(nlp(STORY))


def test_the_cast_is_ordered_by_words(nlp):
    doc = nlp("»Ja«, sagte Anna.\n\n»Das habe ich mir doch gleich gedacht«, sagte Karl.")
    assert [character.id for character in doc._.stwr_cast] == ["karl", "anna"]


@pytest.mark.parametrize("text", ["", " \n", "Anna ging mit Karl nach Hause.", "»Ja!«"])
def test_a_text_without_speakers_has_an_empty_cast(nlp, text):
    assert to_record(nlp(text)).cast == []


@seeded
@given(
    st.lists(
        st.sampled_from(
            [
                *"»«,.:!-' ",
                "\n\n",
                *["sagte", "Anna", "Frau", "von", "der", "ich", "Stimme", "Dr", "er"],
            ]
        ),
        max_size=30,
    ),
    st.integers(0, 40),
    st.integers(1, 40),
)
def test_any_stretch_in_any_text_gets_a_result(nlp, pieces, start, length):
    doc = nlp(" ".join(pieces))
    if start < len(doc):
        span = doc[start : start + length]
        span.label_ = "direct"
        doc.spans["stwr"].append(span)
    record = to_record(nlp.get_pipe("stwr_characters")(doc))
    ids = {character.id for character in record.cast}
    assert all({*s.characters, *s.addressees} <= ids for s in record.stretches)


def test_it_needs_stretches():
    nlp = spacy.blank("de")
    nlp.add_pipe("stwr_characters")
    with pytest.raises(StwrError, match="stwr_classifier"):
        nlp("»Ja«, sagte Anna.")


def test_it_can_be_left_out():
    assert spacy_stwr.load(characters=False).pipe_names == ["stwr_classifier"]


def test_it_survives_saving_and_pickling(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    for copy in (spacy_stwr.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert to_record(copy(STORY)) == to_record(nlp(STORY))
    (tmp_path / "stwr_characters/networks.safetensors").write_bytes(b"broken")
    with pytest.raises(StwrError, match="damaged"):
        spacy_stwr.load(tmp_path)


def test_every_process_gives_the_same_bytes(monkeypatch):
    call = [sys.executable, "-m", "spacy_stwr", "annotate", ROOT / "examples/erzaehlung.txt"]
    results = set()
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        results.add(
            subprocess.run([*call, "--to", "jsonl"], capture_output=True, check=True).stdout
        )
    assert len(results) == 1
    assert b'"cast"' in results.pop()


def test_it_learns_in_spacys_own_loop():
    nlp = spacy_stwr.load()
    gold = nlp(DIALOGUE)
    for span in gold.spans["stwr"]:
        speaker, addressee = span._.stwr_characters, span._.stwr_addressees
        span._.stwr_characters, span._.stwr_addressees = addressee, speaker
    optimizer = nlp.create_optimizer()
    for _ in range(15):
        nlp.update(
            [Example(nlp.make_doc(DIALOGUE), gold)], sgd=optimizer, exclude=["stwr_classifier"]
        )
    assert names(nlp(DIALOGUE)) == names(gold)
    assert nlp.evaluate([Example(nlp.make_doc(DIALOGUE), gold)])["stwr_character_acc"] == 1


def test_a_loaded_pipeline_runs_with_its_engine_turned_off(nlp):
    doc = nlp(DIALOGUE, disable=["stwr_classifier"])
    assert "stwr" not in doc.spans


def test_a_pronoun_is_not_given_to_someone_of_the_other_gender(nlp):
    doc = nlp("»Wo warst du?« fragte der Vater.\n\n»Am Fluss«, antwortete sie.")
    assert names(doc) == [["Vater"], []]
