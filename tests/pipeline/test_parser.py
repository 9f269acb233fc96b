import pytest
import spacy

from spacy_stwr.errors import PipelineError
from spacy_stwr.pipeline import parser


@pytest.fixture
def parse(shipped):
    nlp = shipped("features")
    return lambda text: nlp.get_pipe("stwr_parser")(nlp.make_doc(text))


def test_old_type_and_line_breaks_do_not_change_the_parse(parse):
    plain = parse("Karl Müller sagte, dass die Tür geschlossen sei.")
    old = parse("\nKarl\nMüller ſagte, daß die Thuͤr ge-\nſchloſſen sey.\n")
    own = [token for token in old if token.tag_ != "_SP"]
    assert [(t.lemma_, t.tag_, t.dep_, t.head.lemma_) for t in own] == [
        (t.lemma_, t.tag_, t.dep_, t.head.lemma_) for t in plain
    ]
    assert [entity.text for entity in old.ents] == ["Karl\nMüller"]
    assert len(list(old.sents)) == 1


def test_pieces_end_with_sentences(parse, monkeypatch):
    monkeypatch.setattr(parser, "_PIECE", 8)
    doc = parse("Der Hund bellte laut im Hof. " * 6)
    assert [sentence.root.text for sentence in doc.sents] == ["bellte"] * 6


def test_a_text_without_sentence_ends_is_cut_too(parse, monkeypatch):
    monkeypatch.setattr(parser, "_PIECE", 8)
    doc = parse("und so weiter " * 20)
    assert max(map(len, doc.sents)) <= 16


def test_a_missing_model_is_named():
    with pytest.raises(PipelineError, match="spacy download de_core_none"):
        spacy.blank("de").add_pipe("stwr_parser", config={"model": "de_core_none"})
