"""The four components with the shipped weights, on the real de_core_news_md."""

import pickle
import subprocess
import sys
from textwrap import fill

import pytest
import spacy
from markup import from_markup, to_markup
from spacy.tokens import Doc, DocBin, Span

import spacy_stwr
from spacy_stwr.errors import PipelineError
from spacy_stwr.records import get_stretches, to_record

TEXT = "»Bleib doch!« rief der Alte. Sie fragte, ob der Zug schon fort sei."
COMPONENTS = ["stwr_segmenter", "stwr_features", "stwr_classifier", "stwr_medium"]


@pytest.fixture(scope="module")
def nlp(shipped):
    return shipped("features")


def found(doc):
    return [(span.label_, span._.stwr_medium, span.text) for span in doc.spans["stwr"]]


@pytest.mark.parametrize(
    "marked",
    [
        "[direct »Bleib doch!«] rief der Alte. Sie fragte, [indirect ob der Zug schon fort sei].",
        "Er sagte:[direct »Ich komme morgen.«]Dann ging er.",
        "[direct »Ja«], sagte er, [direct »ich komme mit.«]",
        "[direct »Kommst du mit?«] [direct »Nein, ich bleibe hier.«]",
        "Der Arzt meinte, [indirect das Fieber werde bis zum Morgen sinken].",
        "[reported Sie sprachen lange über die Ernte].",
        "Der Wagen hielt vor dem Haus, und die Pferde dampften.",
        "",
        " \n ",
    ],
)
def test_finds(nlp, marked):
    assert to_markup(to_record(nlp(from_markup(marked).text))) == marked


def test_the_four_components_added_by_hand():
    nlp = spacy.load("de_core_news_md")
    for name in COMPONENTS:
        nlp.add_pipe(name, config={"engine": "features"} if name == "stwr_classifier" else {})
    assert found(nlp(TEXT)) == [
        ("direct", "speech", "»Bleib doch!«"),
        ("indirect", "speech", "ob der Zug schon fort sei"),
    ]
    assert found(nlp("\n\n")) == []


@pytest.mark.parametrize("text", ["»ohne ende und mit nur einem zeichen", "?", "a", "_ ¬ \ufeff"])
def test_odd_texts_work(nlp, text):
    assert nlp(text).text == text


def test_wraps_batches_and_second_runs_change_nothing(nlp):
    def summary(doc):
        return [(s.label_, s.text.split(), s._.stwr_score) for s in doc.spans["stwr"]]

    expected = summary(nlp(TEXT))
    assert summary(nlp(fill(TEXT, 15))) == expected
    assert summary(list(nlp.pipe(["Er ging.", TEXT]))[1]) == expected
    assert summary(nlp(nlp(TEXT))) == expected


def test_results_survive_storage_and_processes(nlp):
    doc = nlp(TEXT)
    (stored,) = DocBin(store_user_data=True, docs=[doc]).get_docs(nlp.vocab)
    assert get_stretches(stored) == get_stretches(doc)
    features = stored.spans["stwr_segments"][0]._.stwr_features
    assert (features["opening_marks"], features["has_colon"]) == (1, 0)
    assert [found(d) for d in nlp.pipe([TEXT] * 2, n_process=2, batch_size=1)] == [found(doc)] * 2
    copy = pickle.loads(pickle.dumps(nlp.get_pipe("stwr_classifier")))
    assert copy.predict([doc]) == nlp.get_pipe("stwr_classifier").predict([doc])


def test_explanations_name_the_reasons(nlp):
    doc = nlp(TEXT)
    direct, indirect = doc.spans["stwr"]
    reasons = spacy_stwr.explain(direct, nlp, top=8)
    assert len(reasons) == 8
    assert any("quot" in reason.feature and reason.weight > 0.02 for reason in reasons)
    everything = {reason.feature: reason for reason in spacy_stwr.explain(indirect, nlp, top=None)}
    assert everything["any_subjunctive"].value == 1
    assert everything["any_subjunctive"].weight > 0


def test_a_passage_that_was_not_marked_can_be_explained(nlp):
    doc = nlp(TEXT)
    found_as, missed_as = (
        sum(r.weight for r in spacy_stwr.explain(Span(doc, 0, 5, name), nlp, top=None))
        for name in ("direct", "reported")
    )
    assert found_as > 0.4 > missed_as


def test_other_engines_cannot_explain(nlp):
    doc = nlp(TEXT)
    with pytest.raises(PipelineError, match="Use the engine 'features'"):
        spacy_stwr.explain(doc.spans["stwr"][0], spacy.blank("de"))


@pytest.mark.parametrize(
    ("disabled", "message"),
    [
        (["stwr_parser"], "parts of speech.*de_core_news_md"),
        (["stwr_segmenter"], "'stwr_features' needs segments.*'stwr_segmenter'"),
        (["stwr_features"], r"add_pipe\('stwr_features'"),
        (["stwr_segmenter", "stwr_features"], "engine needs segments"),
    ],
)
def test_a_missing_component_is_named(nlp, disabled, message):
    with pytest.raises(PipelineError, match=message):
        nlp(TEXT, disable=disabled)


@pytest.mark.parametrize(
    ("missing", "message"),
    [("tags", "'tagger'"), ("deps", "'parser'"), ("ents", "'ner'"), (None, "word vectors")],
)
def test_a_missing_annotation_is_named(nlp, missing, message):
    layers = {
        "pos": ["PRON", "VERB"],
        "tags": ["PPER", "VVFIN"],
        "morphs": ["Person=3", "Mood=Ind"],
        "lemmas": ["er", "kommen"],
        "deps": ["sb", "ROOT"],
        "ents": ["O", "O"],
    }
    layers.pop(missing, None)
    structure = {"heads": [1, 1]} if "deps" in layers else {"sent_starts": [True, False]}
    doc = Doc(spacy.vocab.Vocab(), ["Er", "kam"], **layers, **structure)
    with pytest.raises(PipelineError, match=message):
        nlp.get_pipe("stwr_features")(nlp.get_pipe("stwr_segmenter")(doc))


def test_importing_and_predicting_need_no_scikit_learn():
    script = (
        "import sys, spacy_stwr; assert 'de_core_news_md' not in sys.modules\n"
        "from spacy_stwr.engines import storage\n"
        "from spacy_stwr.engines.segments.table import Table\n"
        "import numpy\n"
        "files = storage.read_files(storage.find_weights('features'))\n"
        "model = storage.load_weights(files, origin='').engine.model\n"
        "model.predict(Table.unlabelled(model.names, numpy.zeros((1, len(model.names)), 'f')))\n"
        "assert not {'sklearn', 'imblearn', 'gensim'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
