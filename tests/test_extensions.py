import numpy
import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

from spacy_stwr.errors import PipelineError
from spacy_stwr.records import get_stretches, to_doc, to_record
from spacy_stwr.schema import Record, Section, Stretch, find_levels

TEXT = "»Er sagt, es regne«, rief Anna."
STRETCHES = [
    Stretch(0, 19, "direct", "speech", 0.9, 1, False, [(21, 31)], [(21, 25)], [(26, 30)]),
    Stretch(10, 18, "indirect", "speech", 0.8, 2, True, [(1, 9)], [(4, 8)], [(1, 3)]),
    Stretch(10, 18, "reported", "thought", other_media=("writing",)),
]
RECORD = Record("anna", TEXT, STRETCHES, {"year": 1890}, [Section(0, 31, "chapter", 2, "Eins")])


@pytest.fixture
def doc():
    return to_doc(RECORD, spacy.blank("de"))


def test_the_extensions_give_spans_and_values(doc):
    direct, indirect, reported = doc.spans["stwr"]
    assert [span.text for span in direct._.stwr_frames] == ["rief Anna."]
    assert [span.text for span in indirect._.stwr_speakers] == ["Er"]
    assert (indirect._.stwr_medium, reported._.stwr_medium) == ("speech", "thought")
    assert [span._.stwr_level for span in doc.spans["stwr"]] == [1, 2, 3]
    assert (reported._.stwr_cues, reported._.stwr_nonfactual) == ([], None)
    assert doc[4]._.stwr_types == {"direct", "indirect", "reported"}
    assert doc[-1]._.stwr_types == set()


def test_a_record_survives_bytes_and_docbin(doc):
    assert to_record(Doc(doc.vocab).from_bytes(doc.to_bytes())) == RECORD
    stored = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes())
    assert to_record(next(stored.get_docs(doc.vocab))) == RECORD


@pytest.mark.filterwarnings("ignore:.*W101")
def test_links_move_with_from_docs(doc):
    result = Doc.from_docs([doc, doc])
    spans = result.spans["stwr"]
    assert [(s.text, s.start) for s in spans[3]._.stwr_speakers] == [("Anna", len(doc) + 9)]
    assert [span._.stwr_utterance for span in spans] == [1, 2, None, 1, 2, None]


def test_values_can_be_set_by_hand(doc):
    span = doc.spans["stwr"][2]
    span._.stwr_score, span._.stwr_medium = numpy.float32(0.5), "speech"
    span._.stwr_speakers = [doc[9:10], doc[1:2]]
    expected = Stretch(10, 18, "reported", "speech", 0.5, speakers=[(1, 3), (26, 30)])
    assert get_stretches(doc) == [*STRETCHES[:2], expected]
    assert doc.to_json(underscore=["stwr_data"])["underscore_span"]


def test_bad_values_are_refused(doc):
    with pytest.raises(PipelineError, match="'song'"):
        doc.spans["stwr"][0]._.stwr_medium = "song"
    with pytest.raises(PipelineError, match="list of spans"):
        doc.spans["stwr"][0]._.stwr_cues = ["rief"]


def test_the_level_follows_the_spans(doc):
    assert doc.spans["stwr"][1]._.stwr_level == 2
    doc.spans["stwr"].append(Span(doc, 0, len(doc), label="free_indirect"))
    assert doc.spans["stwr"][1]._.stwr_level == 3
    doc.spans["stwr"] = [doc.spans["stwr"][1]]
    assert doc.spans["stwr"][0]._.stwr_level == 1
    assert doc[0]._.stwr_types == set()


def test_crossing_extents_are_on_one_level():
    assert find_levels([(0, 5), (3, 8), (4, 5), (8, 9)]) == [1, 1, 2, 1]
