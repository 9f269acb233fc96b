"""The contract that `stwr_classifier` keeps with every neural engine."""

import json
import multiprocessing
import pickle

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_stwr
from spacy_stwr.errors import PipelineError
from spacy_stwr.formats import read_records
from spacy_stwr.records import get_stretches

TEXTS = [
    "»Bleib doch!« rief der Alte. Sie fragte, ob der Zug schon fort sei.",
    "",
    " \n ",
    "»ohne ende und mit nur einem zeichen",
    "»Der Nachbar sagt, die Brücke sei schon gesperrt.«",
]


@pytest.fixture(params=["compact", "tiny transformer", "flair", "bert"])
def pipeline(request, shipped):
    if request.param in ("flair", "bert"):
        return shipped(request.getfixturevalue("tiny_crf_folder")(request.param))
    return request.getfixturevalue("nlp" if request.param == "compact" else "tiny_transformer")


def results(docs):
    return [get_stretches(doc) for doc in docs]


def test_one_line_adds_a_trained_model():
    nlp = spacy.blank("de")
    nlp.add_pipe("stwr_classifier")
    result = nlp(TEXTS[0])
    spans = result.spans["stwr"]
    found = [(s.label_, s._.stwr_medium, s._.stwr_speakers[0].text) for s in spans]
    assert found == [("direct", "speech", "Alte"), ("indirect", "speech", "Sie")]
    assert spans[0].text == "»Bleib doch!«"


def test_empty_text_has_no_spans(pipeline):
    assert results(pipeline.pipe(TEXTS[1:3])) == [[], []]


def test_spans_nest(pipeline, sample):
    (text,) = (r.text for r in read_records(sample / "train/main.jsonl") if TEXTS[4] in r.text)
    result = pipeline(text)
    spans = [span for span in result.spans["stwr"] if "gesperrt" in span.text]
    assert [(s.label_, s._.stwr_level) for s in spans] == [("direct", 1), ("indirect", 2)]


def test_batches_and_second_runs_change_nothing(pipeline):
    alone = results(map(pipeline, TEXTS))
    assert results(pipeline.pipe(TEXTS)) == alone
    assert results(pipeline.pipe(pipeline.pipe(TEXTS))) == alone


def test_a_saved_pipeline_gives_the_same(pipeline, tmp_path):
    expected = results(pipeline.pipe(TEXTS))
    pipeline.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert results(loaded.pipe(TEXTS)) == expected
    assert results(loaded.from_bytes(pipeline.to_bytes()).pipe(TEXTS)) == expected
    assert results(pickle.loads(pickle.dumps(pipeline)).pipe(TEXTS)) == expected


@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_two_processes_give_the_same(nlp, method, monkeypatch):
    expected = results(nlp.pipe(TEXTS))
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context(method))
    assert results(nlp.pipe(TEXTS, n_process=2, batch_size=1)) == expected


def test_no_span_ends_because_a_window_did(nlp):
    speech = "»" + "Wir zogen über den Berg, und der Schnee lag hoch. " * 150 + "So war es.«"
    result = nlp(f"Der Alte begann: {speech} Dann schwieg er.")
    spans = result.spans["stwr"]
    assert [span.text for span in spans if span.label_ == "direct"] == [speech]


@pytest.mark.parametrize(
    ("text", "speaker"),
    [("Da nahm er Effis Hand und sagte: »Komm.«", "er"), ("»Komm«, sagte Effi zu Karl.", "Effi")],
)
def test_a_neighbour_of_the_speaker_is_no_speaker(nlp, text, speaker):
    doc = nlp(text)
    assert [mention.text for mention in doc.spans["stwr"][0]._.stwr_speakers] == [speaker]


def test_thresholds_trade_recall_for_precision():
    result = spacy_stwr.load(thresholds={"indirect": 1.0})(TEXTS[0])
    strict = result.spans["stwr"]
    assert "indirect" not in [span.label_ for span in strict]
    assert strict.attrs["provenance"]["thresholds"]["indirect"] == 1.0
    with pytest.raises(PipelineError, match="'dirct'"):
        spacy_stwr.load(thresholds={"dirct": 0.5})


def test_an_unknown_engine_is_named_with_the_known_ones():
    with pytest.raises(PipelineError, match=r"'kompakt'.*compact"):
        spacy_stwr.load("kompakt")


def test_damaged_or_newer_weights_are_refused(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    folder = tmp_path / "stwr_classifier"
    (folder / "heads.safetensors").write_bytes(b"cut off")
    with pytest.raises(PipelineError, match="stwr_classifier: the weights are damaged"):
        spacy.load(tmp_path)
    card = json.loads((folder / "engine.json").read_text())
    (folder / "engine.json").write_text(json.dumps(card | {"format_version": 99}))
    with pytest.raises(PipelineError, match="Upgrade spacy-stwr"):
        spacy.load(tmp_path)


BITS = [
    "»",
    "«",
    '"',
    "'",
    ", ",
    ". ",
    ": ",
    "\n",
    " ",
    "Er sagte",
    "daß es sei",
    "komm",
    "-",
    "😀",
]


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(st.lists(st.sampled_from(BITS), max_size=30).map("".join))
def test_any_text_gives_ordered_distinct_spans(nlp, text):
    doc = nlp(text)
    keys = [(span.start, -span.end, span.label_) for span in doc.spans["stwr"]]
    assert doc.text == text
    assert [key[:2] for key in keys] == sorted(key[:2] for key in keys)
    assert len(set(keys)) == len(keys)
    assert all(0 <= span._.stwr_score <= 1 for span in doc.spans["stwr"])
