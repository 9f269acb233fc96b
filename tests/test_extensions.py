import numpy
import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

from spacy_stwr import Character
from spacy_stwr.errors import PipelineError
from spacy_stwr.extensions import index
from spacy_stwr.records import get_stretches, to_doc, to_record
from spacy_stwr.schema import Record, Section, Stretch, find_levels

TEXT = "»Er sagt, es regne«, rief Anna."
STRETCHES = [
    Stretch(0, 19, "direct", "speech", 0.9, 1, False, [(21, 31)], [(21, 25)], [(26, 30)]),
    Stretch(10, 18, "indirect", "speech", 0.8, 2, True, [(1, 9)], [(4, 8)], [(1, 3)]),
    Stretch(10, 18, "reported", "thought", other_media=("writing",), further={"note": "?"}),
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
    expected.further = {"note": "?"}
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


def long_doc(*, restored):
    stretches = [Stretch(5 * n, 5 * n + 4, "direct", "speech", 0.5) for n in range(50)]
    doc = to_doc(Record("long", "Wort " * 60, stretches), spacy.blank("de"))
    return Doc(doc.vocab).from_bytes(doc.to_bytes()) if restored else doc


@pytest.mark.parametrize("restored", [False, True])
def test_a_tokens_types_follow_a_replaced_span(doc, restored):
    doc = Doc(doc.vocab).from_bytes(doc.to_bytes()) if restored else doc
    assert (doc[0]._.stwr_types, doc[-1]._.stwr_types) == ({"direct"}, set())
    doc.spans["stwr"][0] = Span(doc, len(doc) - 1, len(doc), label="reported")
    assert (doc[-1]._.stwr_types, doc[0]._.stwr_types) == ({"reported"}, set())


@pytest.mark.parametrize("restored", [False, True])
def test_relabelling_keeps_a_spans_values(restored):
    doc = long_doc(restored=restored)
    doc.spans["stwr"][3]._.stwr_speakers = [doc[55:56]]
    assert doc[3]._.stwr_types == {"direct"}
    span = doc.spans["stwr"][3]
    span.label_ = "indirect"
    span._.stwr_nonfactual = True
    doc.spans["stwr"][3] = span
    assert doc[3]._.stwr_types == {"indirect"}
    expected = Stretch(15, 19, "indirect", "speech", 0.5, None, True, speakers=[(275, 279)])
    assert get_stretches(doc)[3] == expected


def test_a_second_type_on_the_same_words_has_values_of_its_own(doc):
    first = doc.spans["stwr"][0]
    doc.spans["stwr"].append(Span(doc, first.start, first.end, label="free_indirect"))
    assert (doc.spans["stwr"][3]._.stwr_medium, first._.stwr_medium) == (None, "speech")


@pytest.mark.parametrize("restored", [False, True])
def test_spans_outside_the_group_do_not_rebuild_the_index(restored, monkeypatch):
    doc, builds = long_doc(restored=restored), []
    monkeypatch.setattr(index, "find_levels", lambda keys: builds.append(1) or find_levels(keys))
    assert {Span(doc, n, n + 2, label="direct")._.stwr_level for n in range(50)} == {None}
    assert len(builds) == 1


def test_a_character_set_by_hand_joins_the_cast_and_is_sure(doc):
    anna, span = Character(name="Anna Ö.", gender="female"), doc.spans["stwr"][0]
    assert (doc._.stwr_cast, span._.stwr_characters) == ([], [])
    span._.stwr_characters = [anna]
    assert (anna.id, doc._.stwr_cast, span._.stwr_character_score) == ("anna-oe", [anna], 1.0)
    restored = Doc(doc.vocab).from_bytes(doc.to_bytes())
    assert restored.spans["stwr"][0]._.stwr_characters == [anna]
    assert get_stretches(restored)[0].is_given("characters")
    doc._.stwr_cast = []
    assert get_stretches(doc)[0].characters == []
    with pytest.raises(PipelineError, match=r"list of spacy_stwr\.Character"):
        span._.stwr_addressees = ["Anna"]


@pytest.mark.filterwarnings("ignore:.*W101")
def test_casts_are_joined_with_from_docs():
    docs = [to_doc(RECORD, spacy.blank("de")) for _ in range(3)]
    docs = [Doc(docs[0].vocab).from_bytes(doc.to_bytes()) for doc in docs]
    for doc, name in zip(docs, ["Anna", "Berta", "Anna"], strict=True):
        doc.spans["stwr"][0]._.stwr_characters = [Character("p1", name)]
    joined = Doc.from_docs(docs)
    names = [c.name for span in joined.spans["stwr"] for c in span._.stwr_characters]
    assert names == ["Anna", "Berta", "Anna"]
    assert [character.id for character in joined._.stwr_cast] == ["p1", "berta"]
