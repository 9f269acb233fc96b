"""The project's commands for the features engine, on its small sample."""

import json

import numpy
import pytest
from markup import from_markup
from project import tiny_search, train

from spacy_stwr.cli import main
from spacy_stwr.errors import InputError
from spacy_stwr.german.lexicon import read_lexicon
from spacy_stwr.german.lists import read_lists
from spacy_stwr.schema import TYPES
from spacy_stwr.training.schricker2019.parses import read_parsed
from spacy_stwr.training.schricker2019.search import Choice, best_for_all, best_individually
from spacy_stwr.training.schricker2019.word_lists import derive_lexicon
from spacy_stwr.training.unit_tuning import choose_threshold


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("parses")


def test_the_config_trains_a_pipeline_that_is_tuned_and_scored(sample, cache, tmp_path, capsys):
    settings = {"paths.parses": cache, "components.stwr_classifier.engine.folds": 2}
    pipeline = str(train("features", sample, tmp_path, settings))
    capsys.readouterr()
    assert main(["tune", pipeline, str(sample / "train"), "--name", "own-1"]) == 0
    assert set(json.loads(capsys.readouterr().out)["thresholds"]) == set(TYPES)
    assert main(["evaluate", str(sample / "test"), "--engine", pipeline, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["scores"]["segment_direct"]["f1"] > 0.8


def test_the_three_tables(sample, cache, tmp_path, capsys):
    (tmp_path / "search.cfg").write_text(tiny_search(), "utf-8")
    paths = [tmp_path / "search.cfg", sample / "train", sample / "test", "--cache", cache]
    assert main(["tables", *map(str, paths)]) == 0
    tables = {
        title: [line.strip("| ").split(" | ") for line in lines[3:]]
        for title, *lines in (t.strip().split("\n") for t in capsys.readouterr().out.split("## "))
    }
    assert [len(tables[title]) for title in ("Search", "Table 1", "Table 2")] == [24, 8, 16]
    baseline, without_history = tables["Table 2"][:2]
    assert baseline[:3] == ["direct", "none", "length only"]
    assert float(baseline[-1]) < float(without_history[-1])
    assert tables["Table 3"][0][:3] == ["direct", "none", "speech"]


def test_best_ind_and_best_all():
    forest, svm = Choice("forest", "SMOTE", "modern"), Choice("SVM", "SMOTE", "modern")
    results = {forest: {"direct": 0.8, "indirect": 0.6}, svm: {"direct": 0.9, "indirect": 0.3}}
    assert (best_individually(results, "direct"), best_for_all(results)) == (svm, forest)


def test_the_threshold_parts_the_classes():
    probabilities = numpy.linspace(0, 1, 500)
    assert choose_threshold(probabilities, probabilities >= 0.3) == pytest.approx(0.3, abs=0.021)


def test_entries_follow_from_the_cues(shipped, cache):
    def label(marked, cue, medium, work):
        record = from_markup(marked, id=work)
        for stretch in record.stretches:
            start = record.text.index(cue)
            stretch.cues, stretch.medium = [(start, start + len(cue))], medium
        return record, read_parsed(record, shipped("features"), cache)

    texts = [
        *(label("Er rief laut aus: [direct »Nie!«]", "rief", "speech", work) for work in "abcd"),
        *(label("[reported Sie dachte an ihn].", "dachte", "thought", work) for work in "ab"),
        *(label("Sie dachte an ihn.", "", None, work) for work in "cdef"),
        label("[reported Er log].", "log", "speech", "a"),
    ]
    assert [
        (e.word, e.penalty, e.reported_only, e.medium, e.forms) for e in derive_lexicon(texts)
    ] == [
        ("ausrufen", 0, False, "speech", ("rief aus",)),
        ("denken", 3, True, "thought", ("dachte",)),
    ]
    with pytest.raises(InputError, match="no labelled cues"):
        derive_lexicon(texts[6:10])


def test_the_commands_write_word_lists_and_vectors(sample, cache, tmp_path):
    arguments = [str(sample / "train"), str(tmp_path)]
    assert main(["lexicon", *arguments, "--cache", str(cache)]) == 0
    assert main(["vectors", *arguments, "--width", "8", "--least-uses", "2"]) == 0
    assert "sagen" in [e.word for e in read_lexicon(tmp_path / "reporting_words.tsv").entries]
    nouns = (tmp_path / "person_nouns.txt").read_text("utf-8").split()
    assert len(nouns) > 10 and "Fenster" not in nouns
    rows, vectors = read_lists(tmp_path).vectors
    assert vectors.shape == (len(rows), 8) and abs(vectors[rows["sagte"]]).max() == 127
