import shutil
from dataclasses import replace

import pytest
from markup import from_markup, to_markup
from project import ROOT

import spacy_stwr
from spacy_stwr.corrections.merging import keep_corrections
from spacy_stwr.errors import OutputError, StwrWarning
from spacy_stwr.records import to_doc, to_record
from spacy_stwr.schema import Record, Stretch

REVIEW = ROOT / "tests/faults/corrections/zaun.review.jsonl"
MODEL = {"weights": "model"}


def kept(own, found, **values):
    record = replace(from_markup(own), provenance=MODEL, **values)
    for stretch in record.stretches:
        stretch.manual = ("span",)
    return to_markup(keep_corrections(record, from_markup(found).stretches, MODEL))


@pytest.mark.parametrize(
    ("own", "found", "result"),
    [
        (
            "[direct Ja, gut] so. Nein.",
            "[direct Ja, gut so]. [direct Nein].",
            "[direct Ja, gut] so. [direct Nein].",
        ),
        ("[direct Was nun?]", "[free_indirect Was nun?]", "[direct Was nun?]"),
        (
            "[direct Ja. Nein. Doch.]",
            "[direct Ja.] Nein. [direct Doch.]",
            "[direct Ja. Nein. Doch.]",
        ),
        (
            "[reported Er bat sie] zu gehen",
            "Er bat [indirect sie zu gehen]",
            "[reported Er bat sie] zu gehen",
        ),
        (
            "[direct Er sagt, es regne stark.]",
            "[direct Er sagt, [indirect es regne stark].]",
            "[direct Er sagt, [indirect es regne stark].]",
        ),
    ],
    ids=["other edges", "other type", "in parts", "crossing", "nested"],
)
def test_the_engine_adds_only_what_does_not_conflict_with_a_manual_stretch(own, found, result):
    assert kept(own, found) == result


def test_a_checked_passage_and_a_deleted_stretch_stay_empty():
    found = "[direct Ja.] [direct Nein.] [direct Doch.]"
    values = {"checked": [(0, 3)], "deleted": [(4, 8, "direct")]}
    assert kept("Ja. Nein. Doch.", found, **values) == "Ja. Nein. [direct Doch.]"


def test_a_review_that_does_not_record_deletions_gets_no_new_stretch():
    with pytest.warns(StwrWarning, match="1 of the stretches"):
        result = kept("[direct Ja.] Nein.", "[direct Ja.] [direct Nein.]", checked=[])
    assert result == "[direct Ja.] Nein."


def test_the_engine_fills_in_what_a_person_has_left_open():
    own = Stretch(0, 3, "direct", "thought", manual=("span", "medium"))
    found = Stretch(0, 3, "direct", "speech", 0.9, utterance=4, cues=[(4, 9)])
    (result,) = keep_corrections(Record("a", "Ja, sagte er.", [own]), [found], MODEL).stretches
    assert result == replace(own, utterance=1, cues=[(4, 9)])


def test_an_edge_inside_a_token_stays_where_it_was_set(nlp):
    record = Record("a", "Er rief Hurrageschrei.", [Stretch(8, 13, "direct", manual=("span",))])
    assert (8, 13, "direct") in to_record(nlp(to_doc(record, nlp))).places


def test_a_doc_that_was_read_keeps_its_corrections(nlp, tmp_path):
    (doc,) = nlp.pipe(spacy_stwr.read(REVIEW, nlp))
    first = to_record(doc)
    assert doc.spans["stwr"][1]._.stwr_characters[0].name == "Otto"
    assert (first.checked, to_record(nlp(doc))) == ([(0, 100)], first)
    for _ in range(2):
        spacy_stwr.write(iter([doc]), path := tmp_path / "a.jsonl")
    with pytest.raises(OutputError, match=r"a\.jsonl: .*not overwritten.*force=True"):
        spacy_stwr.write(nlp(doc.text), path)
    assert b"Otto" in path.read_bytes()
    spacy_stwr.write(nlp(doc.text), path, force=True)
    assert b"Otto" not in path.read_bytes()


def test_a_folder_is_read_without_the_text_of_a_review(nlp, tmp_path):
    for path in REVIEW.parent.glob("zaun.*"):
        shutil.copy(path, tmp_path)
    with pytest.warns(StwrWarning, match=r"zaun\.txt: its review"):
        (doc,) = spacy_stwr.read(tmp_path, nlp)
    assert "Otto" in [character.name for character in doc._.stwr_cast]
