import json
import shutil

import pytest
import spacy
from commands import SENTENCE

import spacy_stwr


def provenance(nlp):
    return nlp(SENTENCE).spans["stwr"].attrs["provenance"]


@pytest.fixture(scope="module")
def saved(nlp, tmp_path_factory):
    nlp.to_disk(folder := tmp_path_factory.mktemp("saved"))
    return folder


def test_a_saved_copy_has_the_same_checksum(nlp, saved):
    assert provenance(spacy.load(saved)) == provenance(nlp)


@pytest.mark.parametrize(
    ("name", "part"), [("stwr_classifier/engine.json", 0), ("stwr_characters/characters.json", 1)]
)
def test_other_weights_under_the_same_name_have_another_checksum(nlp, saved, tmp_path, name, part):
    card = json.loads((path := shutil.copytree(saved, tmp_path / "other") / name).read_bytes())
    if part:
        card["thresholds"]["nouns"] += 0.1
    else:
        card["decoding"]["thresholds"]["reported"] = 0.9
    path.write_text(json.dumps(card))
    ours, theirs = (
        provenance(p)["checksum"].split("-") for p in (nlp, spacy.load(tmp_path / "other"))
    )
    assert [a != b for a, b in zip(ours, theirs, strict=True)] == [part == 0, part == 1]


def test_thresholds_are_saved_with_a_loaded_pipeline(saved, tmp_path):
    spacy_stwr.load(saved, thresholds={"direct": 0.9}).to_disk(tmp_path / "once")
    spacy_stwr.load(tmp_path / "once", thresholds={"reported": 0.8}).to_disk(tmp_path / "twice")
    thresholds = provenance(spacy.load(tmp_path / "twice"))["thresholds"]
    assert (thresholds["direct"], thresholds["reported"]) == (0.9, 0.8)


def test_other_programs_may_store_under_any_key(nlp):
    doc = nlp.make_doc(SENTENCE)
    doc.user_data |= {1: "a", None: "b", 2.5: "c"}
    assert nlp(nlp(doc)).spans["stwr"][0]._.stwr_characters[0].name == "Alte"
