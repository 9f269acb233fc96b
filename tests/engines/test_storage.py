"""Stored weights hold all that decides their result, whatever the package gains or derives."""

import hashlib
import json
import shutil
import subprocess
import sys
import warnings
from dataclasses import asdict

import pytest
import spacy
from project import ROOT

import spacy_stwr
from spacy_stwr.decoding.settings import Rules
from spacy_stwr.engines.storage import SHIPPED, write_files
from spacy_stwr.errors import PipelineError, StwrWarning
from spacy_stwr.german.lists import NAMES, shipped_lists

RELEASE = ROOT / "tests/stored/0.1.0"


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def media(doc):
    return [span._.stwr_medium for span in doc.spans["stwr"]]


def test_a_network_keeps_its_shape_when_the_schema_grows(tmp_path):
    weights = shutil.ignore_patterns("*.safetensors", "*.onnx")
    package = shutil.copytree(ROOT / "spacy_stwr", tmp_path / "spacy_stwr", ignore=weights)
    grown = 'ROLES, MEDIA, TYPES = ("hearers", *ROLES), ("song", *MEDIA), ("hinted", *TYPES)\n'
    edit(package / "schema.py", "SPANS_KEY = ", f"{grown}SPANS_KEY = ")
    script = (
        "import json, sys, spacy, spacy_stwr.schema\n"
        "assert 'hearers' in spacy_stwr.schema.ROLES\n"
        "nlp = spacy.load(sys.argv[1])\n"
        "(found,) = nlp.get_pipe('stwr_classifier').predict([nlp.make_doc(json.load(sys.stdin))])\n"
        "print(json.dumps([[s.start_char, s.type, s.medium, len(s.speakers)] for s in found]))"
    )
    story = json.loads((RELEASE / "story.jsonl").read_bytes())
    call = [sys.executable, "-c", script, RELEASE / "pipeline"]
    found = subprocess.check_output(call, input=json.dumps(story["text"]), text=True, cwd=tmp_path)
    assert json.loads(found) == [
        [s["start_char"], s["type"], s["medium"], len(s["speakers"])] for s in story["spans"]
    ]


def test_the_lists_of_format_1_never_change():
    lists = b"".join((SHIPPED / "format_1" / name).read_bytes() for name in NAMES)
    assert hashlib.sha256(lists).hexdigest()[:16] == "73d41246b621925d"


def test_a_released_pipeline_is_saved_with_its_lexicon_and_rules(tmp_path):
    with pytest.warns(StwrWarning, match="rules that this release no longer has"):
        spacy.load(RELEASE / "pipeline").to_disk(tmp_path)
    folder = tmp_path / "stwr_classifier"
    rules = json.loads((folder / "engine.json").read_bytes())["decoding"]["rules"]
    assert rules.keys() == asdict(Rules()).keys()
    assert list(rules.values()) == [
        *(3000, 6.0, 0.7, 600, 40, 3.5, 0.9, 0.9, 0.5, 0.05, 0.4, 0.9, 60, 0.05, 0.4)
    ]
    assert (folder / NAMES[0]).read_bytes() == (SHIPPED / "format_1" / NAMES[0]).read_bytes()
    with warnings.catch_warnings(action="error", category=StwrWarning):
        spacy.load(tmp_path)
    (folder / NAMES[0]).unlink()
    with pytest.raises(PipelineError, match=r"incomplete: 'reporting_words\.tsv'"):
        spacy.load(tmp_path)


def test_the_medium_comes_from_the_lexicon_of_the_weights(nlp, tmp_path):
    # The network alone is in doubt about this cue.
    text = "»Das geht nicht gut«, fürchtete der Förster."
    folder = shutil.copytree(SHIPPED / "compact", tmp_path / "weights")
    edit(folder / NAMES[0], "\tthought\t", "\twriting\t")
    changed = spacy_stwr.load(folder)
    assert media(nlp(text)) == ["thought"] != media(changed(text))
    changed.add_pipe("stwr_medium", config={"overwrite": True})
    assert media(changed("Er glaubte, daß niemand ihn gesehen habe.")) == ["writing"]


def test_the_features_come_from_the_lists_of_the_weights(shipped, tmp_path):
    def count(nlp):
        doc = nlp("Der Graf kam.")
        return doc.spans["stwr_segments"][0]._.stwr_features.get("speaker_count", 0)

    shipped("features").get_pipe("stwr_classifier").to_disk(tmp_path)
    (tmp_path / "person_nouns.txt").write_text("Mutter\n", "utf-8")
    assert (count(shipped("features")), count(spacy_stwr.load(tmp_path))) == (1, 0)


def test_the_decoder_follows_the_rules_of_the_card(nlp, tmp_path):
    def utterances(doc):
        return [span._.stwr_utterance for span in doc.spans["stwr"]]

    text = "»Komm«, bat Lene, »es wird dunkel.«"
    folder = shutil.copytree(SHIPPED / "compact", tmp_path / "weights")
    edit(folder / "engine.json", '"longest_interruption": 60', '"longest_interruption": 2')
    assert (utterances(nlp(text)), utterances(spacy_stwr.load(folder)(text))) == ([1, 1], [1, 2])
    edit(folder / "engine.json", "longest_interruption", "longest_break")
    with pytest.raises(PipelineError, match=r"settings are damaged.*longest_break"):
        spacy_stwr.load(folder)(text)
    edit(folder / "engine.json", '"rules"', '"rule"')
    with pytest.raises(PipelineError, match=r"settings are damaged.*rules"):
        spacy_stwr.load(folder)(text)


def test_training_takes_derived_lists_once_there_are_any(tmp_path):
    def stored_nouns():
        config = spacy.util.load_config(
            ROOT / "configs/features.cfg", {"paths.lexicon": str(tmp_path / "lexicon")}, True
        )
        block = {"engine": config["components"]["stwr_classifier"]["engine"]}
        return spacy.registry.resolve(block)["engine"].to_files()["person_nouns.txt"]

    assert stored_nouns() == shipped_lists().files["person_nouns.txt"]
    write_files(tmp_path / "lexicon", {**shipped_lists().files, "person_nouns.txt": b"Graf"})
    assert stored_nouns() == b"Graf"
