"""What a release stored opens, whole, in every later one. Never change the files in stored/."""

import json
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
import spacy
from markup import to_markup
from packaging.version import Version
from reviewing import edit, reviewed
from spacy.tokens import DocBin

import spacy_stwr
from spacy_stwr.formats import read_records
from spacy_stwr.records import get_stretches
from spacy_stwr.schema import CAST_LAYERS, ROLES

STORED = Path(__file__).with_name("stored")
# What the first release did not store, and the character whom later ones were given with --cast.
ADDED, GIVEN = {"characters": [], "character_score": None, "addressees": []}, "anna-holt"
near = partial(pytest.approx, abs=0.01)


def releases_from(first):
    folders = [own for own in sorted(STORED.iterdir()) if Version(own.name) >= Version(first)]
    return pytest.mark.parametrize("release", folders, ids=lambda folder: folder.name)


def stored(release):
    return json.loads((release / "story.jsonl").read_bytes())


def without_rebuilt(stretch):
    """Format 2 had no networks for the score of a character, or for a stretch inside another.

    A speaker mention follows its character.
    """
    people = {} if stretch.type == "direct" else {layer: [] for layer in (*CAST_LAYERS, "speakers")}
    return replace(stretch, character_score=None, **people)


def offsets(span):
    return {"start_char": span.start_char, "end_char": span.end_char}


def describe(span):
    values = ("medium", "score", "level", "utterance", "nonfactual", "character_score")
    return (
        {**offsets(span), "type": span.label_}
        | {name: span._.get(f"stwr_{name}") for name in values}
        | {role: [*map(offsets, span._.get(f"stwr_{role}"))] for role in ROLES}
        | {layer: [c.id for c in span._.get(f"stwr_{layer}")] for layer in CAST_LAYERS}
    )


@releases_from("0.1.0")
@pytest.mark.parametrize("name", ["story.jsonl", "story.spacy"])
def test_results_open_whole(release, name, nlp, tmp_path):
    spacy_stwr.write(spacy_stwr.read(release / name, nlp), tmp_path / "again.jsonl")
    again = json.loads((tmp_path / "again.jsonl").read_bytes())
    assert {key: again[key] for key in stored(release)} == stored(release)


@releases_from("0.1.0")
def test_spacy_alone_opens_the_docbin(release):
    (doc,) = DocBin().from_disk(release / "story.spacy").get_docs(spacy.blank("de").vocab)
    expected = [ADDED | span for span in stored(release)["spans"]]
    assert [describe(span) for span in doc.spans["stwr"]] == expected
    assert [c.name for c in doc._.stwr_cast or ()] == [
        c["name"] for c in stored(release).get("cast", ())
    ]


@releases_from("0.1.0")
def test_tei_keeps_its_stretches_and_cast(release):
    (record,), (original,) = (read_records(release / f"story.{s}") for s in ("xml", "jsonl"))
    assert to_markup(record).split() == to_markup(original).split()
    assert record.cast == original.cast
    assert [s.characters for s in record.stretches] == [s.characters for s in original.stretches]


@releases_from("0.2.0")
def test_tsv_keeps_its_stretches(release):
    def list_stretches(record):
        """A table of tokens does not say where the spaces were."""
        return [
            (s.type, s.medium, record.text[slice(*s.extent)].replace(" ", ""))
            for s in record.stretches
        ]

    (record,), (original,) = (read_records(release / f"story.{s}") for s in ("tsv", "jsonl"))
    assert list_stretches(record) == list_stretches(original)


@releases_from("0.3.0")
def test_a_review_continues_with_all_its_corrections(release, tmp_path):
    saved = json.loads((release / "story.review.jsonl").read_bytes())
    path = shutil.copy(release / "story.review.jsonl", tmp_path)
    edit(reviewed(path), "rename", id="karl", name="Karl Holt")
    again = json.loads(Path(path).read_bytes())
    assert again["cast"][1:] == saved["cast"][1:]
    assert all(again[key] == saved[key] for key in ("text", "spans", "checked", "deleted"))


@releases_from("0.1.0")
@pytest.mark.filterwarnings("ignore:.*are from release 0.2", "ignore:.*decoding rules")
@pytest.mark.parametrize("load", [spacy.load, spacy_stwr.load])
def test_a_trained_pipeline_gives_what_it_gave(release, load):
    (record,) = read_records(release / "story.jsonl")
    nlp = load(release / "pipeline")
    doc = nlp.make_doc(record.text)
    doc._.stwr_cast = [c for c in record.cast or () if c.id == GIVEN]
    found = get_stretches(doc := nlp(doc))
    if not record.cast:
        found = [replace(stretch, **ADDED) for stretch in found]
    expected = [
        replace(s, score=near(s.score), character_score=near(s.character_score))
        for s in record.stretches
    ]
    if release.name == "0.2.0":
        found, expected = (list(map(without_rebuilt, own)) for own in (found, expected))
    assert found == expected
    linked = get_stretches(nlp(record.text, disable=["stwr_characters"]))
    assert [s.speakers for s in linked] == [s.speakers for s in record.stretches]
    assert doc.spans["stwr"].attrs["provenance"]["weights"] == record.provenance["weights"]
