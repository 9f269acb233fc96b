import io
import json

import pytest
import spacy
from files import tei
from spacy.tokens import DocBin
from talks import talk

import spacy_stwr
from spacy_stwr.errors import InputError, OutputError, PipelineError
from spacy_stwr.records import set_stretches, to_doc
from spacy_stwr.schema import Stretch

BODY = "<div type='chapter'><head>Eins</head><p>»Bleib <hi>doch</hi>!« rief er.</p></div>"


@pytest.fixture(scope="module")
def nlp():
    return spacy.blank("de")


@pytest.fixture
def doc(nlp, tmp_path):
    (tmp_path / "bleib.xml").write_text(tei(BODY), "utf-8")
    (doc,) = spacy_stwr.read(str(tmp_path / "bleib.xml"), nlp)
    set_stretches(doc, [Stretch(6, 19, "direct", "speech", cues=[(20, 24)])])
    return doc


def test_read_sets_meta_and_sections(doc):
    assert doc._.stwr_meta == {"id": "bleib", "title": "Probe"}
    (section,) = doc.spans["stwr_sections"]
    assert (section.label_, section._.stwr_title, section._.stwr_level) == ("chapter", "Eins", 1)


def test_read_takes_a_folder_and_options(nlp, tmp_path):
    with pytest.raises(InputError, match="contains no files"):
        list(spacy_stwr.read(tmp_path, nlp))
    (tmp_path / "a.txt").write_text("Eins")
    (tmp_path / "b.csv").write_text("Jahr;Inhalt\n1890;Zwei")
    docs = list(spacy_stwr.read(tmp_path, nlp, text_column="Inhalt"))
    assert [(doc.text, doc._.stwr_meta) for doc in docs] == [
        ("Eins", {"id": "a"}),
        ("Zwei", {"id": "b-1", "Jahr": "1890"}),
    ]


def test_a_doc_has_the_tokens_and_sentences_of_a_tsv_file(nlp, tmp_path):
    (tmp_path / "a.tsv").write_text("tok\tsentstart\nJa!\tyes\nEr\tyes\nging's\tno\n")
    (doc,) = spacy_stwr.read(tmp_path / "a.tsv", nlp)
    assert [[token.text for token in s] for s in doc.sents] == [["Ja!"], ["Er", "ging's"]]


def test_the_users_tei_travels_with_the_doc(doc, nlp, tmp_path):
    doc[0].tag_ = "CARD"
    spacy_stwr.write(doc, tmp_path / "saved.spacy")
    (saved,) = DocBin().from_disk(tmp_path / "saved.spacy").get_docs(nlp.vocab)
    assert saved[0].tag_ == "CARD"
    spacy_stwr.write(spacy_stwr.read(tmp_path / "saved.spacy", nlp), tmp_path / "out.xml")
    assert ">»Bleib <hi>doch</hi>!«</said> <seg" in (tmp_path / "out.xml").read_text("utf-8")


def test_docs_without_an_id_are_numbered(nlp, tmp_path):
    spacy_stwr.write(nlp.pipe(["Ja", "Nein"]), tmp_path / "out", format="jsonl")
    lines = (tmp_path / "out").read_text().splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["document-1", "document-2"]


def test_to_rows_gives_the_rows_of_csv(doc):
    assert spacy_stwr.to_rows(doc) == [
        {
            **{"document": "bleib", "section": "Eins", "utterance": None, "type": "direct"},
            **{"medium": "speech", "level": 1, "score": None, "nonfactual": None},
            **{"start_char": 6, "end_char": 19, "text": "»Bleib doch!«"},
            **{"frame": None, "cue": "rief", "speaker": None},
            **{"character": None, "character_score": None, "addressee": None, "gender": None},
        }
    ]


def test_to_rows_takes_several_docs_and_keeps_those_without_an_id_apart(nlp):
    docs = list(nlp.pipe(["Ja", "Nein", "Ja"]))
    for doc in docs:
        set_stretches(doc, [Stretch(0, 2, "direct")])
    together = [row["document"] for row in spacy_stwr.to_rows(iter(docs))]
    assert len(set(together)) == 3
    assert [spacy_stwr.to_rows(doc)[0]["document"] for doc in docs[:2]] == together[:2]


def test_to_rows_adds_context_and_metadata(doc):
    (row,) = spacy_stwr.to_rows(doc, context=1, meta="title")
    assert list(row.items())[-3:] == [("before", "Eins"), ("after", "rief"), ("title", "Probe")]
    with pytest.raises(InputError, match=r"no column 'year'\. The columns are title"):
        spacy_stwr.to_rows(doc, meta=["year"])


@pytest.mark.parametrize("options", [{"mode": "wb"}, {"mode": "w", "encoding": "cp1252"}])
def test_write_takes_an_open_file(doc, tmp_path, options):
    spacy_stwr.write(doc, tmp_path / "a.csv")
    with (tmp_path / "b.csv").open(**options) as file:
        spacy_stwr.write(doc, file)
        assert not file.closed
    assert (tmp_path / "b.csv").read_bytes() == (tmp_path / "a.csv").read_bytes()


def test_a_file_in_memory_needs_a_format_that_it_can_hold(doc):
    spacy_stwr.write(doc, text := io.StringIO(), format="direct")
    assert text.getvalue() == "»Bleib doch!«\n"
    with pytest.raises(OutputError, match="Choose from text"):
        spacy_stwr.write(doc, io.BytesIO())
    with pytest.raises(OutputError, match="binary"):
        spacy_stwr.write(doc, io.StringIO(), format="spacy")


def test_the_network_of_a_doc(nlp, doc):
    graph = spacy_stwr.network(to_doc(talk(), nlp))
    assert dict(graph.nodes(data="words")) == {"anna": 8, "wirt": 3}
    assert graph.edges["anna", "wirt"] == {"weight": 2, "utterances": 2, "words": 8}
    both = spacy_stwr.network(to_doc(talk(), nlp), types=["direct", "indirect"])
    assert both.nodes["anna"]["utterances"] == 3
    with pytest.raises(PipelineError, match="stwr_characters"):
        spacy_stwr.network(doc)


def test_a_doc_or_a_span_shows_itself(nlp):
    doc = to_doc(talk(), nlp)
    assert "Schade" in spacy_stwr.render(doc)._repr_html_()
    part = spacy_stwr.render(doc.spans["stwr"][0])._repr_html_()
    assert "Guten Tag" in part
    assert "Schade" not in part
    with pytest.raises(PipelineError, match="not annotated"):
        spacy_stwr.render(nlp("Ja"))
