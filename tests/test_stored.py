"""What a release stored opens, whole, in every later one. Never change the files in stored/."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

import spacy_stwr
from spacy_stwr.formats import read_records
from spacy_stwr.records import get_stretches
from spacy_stwr.schema import ROLES

RELEASES = sorted(Path(__file__).with_name("stored").iterdir())
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def stored(release):
    return json.loads((release / "story.jsonl").read_bytes())


def offsets(span):
    return {"start_char": span.start_char, "end_char": span.end_char}


def describe(span):
    values = ("medium", "score", "level", "utterance", "nonfactual")
    return (
        {**offsets(span), "type": span.label_}
        | {name: span._.get(f"stwr_{name}") for name in values}
        | {role: [*map(offsets, span._.get(f"stwr_{role}"))] for role in ROLES}
    )


@pytest.mark.parametrize("name", ["story.jsonl", "story.spacy"])
def test_results_open_whole(release, name, nlp, tmp_path):
    spacy_stwr.write(spacy_stwr.read(release / name, nlp), tmp_path / "again.jsonl")
    again = json.loads((tmp_path / "again.jsonl").read_bytes())
    assert {key: again[key] for key in stored(release)} == stored(release)


def test_spacy_alone_opens_the_docbin(release):
    (doc,) = DocBin().from_disk(release / "story.spacy").get_docs(spacy.blank("de").vocab)
    assert [describe(span) for span in doc.spans["stwr"]] == stored(release)["spans"]


@pytest.mark.parametrize("load", [spacy.load, spacy_stwr.load])
def test_a_trained_pipeline_gives_what_it_gave(release, load):
    (record,) = read_records(release / "story.jsonl")
    doc = load(release / "pipeline")(record.text)
    expected = [replace(s, score=pytest.approx(s.score, abs=0.01)) for s in record.stretches]
    added = {"characters": [], "character_score": None, "addressees": []}
    assert [replace(stretch, **added) for stretch in get_stretches(doc)] == expected
    assert doc.spans["stwr"].attrs["provenance"]["weights"] == record.provenance["weights"]
