"""A teacher labels the texts of a mixture as they are read."""

from itertools import islice

import pytest
from project import ROOT

from spacy_stwr.cli import main
from spacy_stwr.engines.examples import make_example
from spacy_stwr.engines.protocol import COLUMN
from spacy_stwr.errors import StwrError
from spacy_stwr.formats import read_records, write_records
from spacy_stwr.schema import Record
from spacy_stwr.training.sampling import taught
from spacy_stwr.training.sampling.readers import build_mixture_reader

TEXTS = 20


@pytest.fixture
def read(tmp_path, nlp, monkeypatch):
    """Some examples from a run of 200, over texts of which the pool holds two."""
    monkeypatch.setattr(taught, "_POOL", 100)
    monkeypatch.setattr(taught, "_SAMPLE", 1)
    story = "»Komm um {} Uhr!« rief er. Dann ging er fort."
    texts = (Record(str(n), story.format(n)) for n in range(10, 10 + TEXTS))
    write_records(texts, tmp_path / "texts.jsonl")

    def read(count, *, first_step=0, teacher="compact", **settings):
        part = {"path": str(tmp_path / "texts.jsonl"), "taught": True, "share": 1, "late_share": 1}
        reader = build_mixture_reader(
            {"texts": part | settings},
            **{"words": 50, "late_from": 0.8, "short": 0, "first_person": 0, "variations": {}},
            **{"batch_size": 2, "steps": 100, "first_step": first_step, "seed": 0},
            teacher=teacher,
            labels=str(tmp_path / "labels"),
        )
        return list(islice(reader(nlp), count))

    return read


def list_labelled(tmp_path):
    return {path: path.stat().st_mtime_ns for path in tmp_path.glob("labels/*.jsonl")}


def test_the_student_gets_the_teachers_probabilities_and_vectors(read):
    (example,) = read(1)
    made = make_example(example.predicted, example.reference)
    direct = made.targets[:, COLUMN["direct"]]
    assert 1 > direct[:6].mean() > 0.9 > 0.1 > direct[9:].mean() > 0
    assert made.vectors.any(axis=1).all()


def test_texts_are_labelled_as_they_are_needed_and_all_by_the_end(read, tmp_path):
    read(20)
    early = list_labelled(tmp_path)
    assert 2 <= len(early) <= 5
    assert len({example.text for example in read(200)}) == TEXTS
    assert early.items() < list_labelled(tmp_path).items()


def test_a_resumed_run_goes_on_to_new_texts_without_the_old_labels(read, tmp_path):
    second_half = {example.text for example in read(50, first_step=50)}
    assert len(list_labelled(tmp_path)) < TEXTS / 2
    assert second_half.isdisjoint(example.text for example in read(50))


def test_a_limit_keeps_to_some_of_the_texts(read):
    assert len({example.text for example in read(200, limit=40)}) == 3


def test_labels_that_were_made_ahead_are_used_if_they_are_this_teachers(read, tmp_path):
    call = ["label", str(tmp_path / "texts.jsonl"), str(tmp_path / "labels"), "--engine", "compact"]
    assert main(call) == 0
    ahead = list_labelled(tmp_path)
    read(200)
    assert list_labelled(tmp_path) == ahead
    read(200, teacher=str(ROOT / "tests/stored/0.2.0/pipeline"))
    assert {next(read_records(path)).provenance["weights"] for path in ahead} == {"stored-2"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"teacher": None}, "needs `teacher`"),
        ({"reworded": 0.1}, "cannot be reworded"),
        ({"taught": False, "limit": 5}, "only a taught part"),
    ],
)
def test_settings_that_cannot_work_are_refused(read, settings, message):
    with pytest.raises(StwrError, match=message):
        read(1, **settings)
