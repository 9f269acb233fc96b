import pytest
import spacy
from markup import from_markup

from spacy_stwr.errors import PipelineError
from spacy_stwr.records import to_doc


@pytest.fixture(scope="module")
def blank():
    nlp = spacy.blank("de")
    nlp.add_pipe("stwr_medium")
    return nlp


def media(doc):
    return [span._.stwr_medium for span in doc.spans["stwr"]]


@pytest.mark.parametrize("by", ["form", "lemma"])
@pytest.mark.parametrize(
    ("marked", "medium"),
    [
        ("Sie fragte, [indirect ob der Zug fort sei].", "speech"),
        ("Der Oheim schrieb,\n[indirect er werde kommen].", "writing"),
        ("Er sagte, [indirect daß er an sie denke].", "speech"),
        ("Sie teilte ihm mit, [indirect der Zug sei fort].", "speech"),
        ("Er sagte nichts. [indirect Der Zug sei fort].", "thought"),
        ("[reported Sie dachte an den Sommer].", "thought"),
        ("[reported Er schrieb an den Vater].", "writing"),
        ("[reported Sie dachte und schrieb viel].", "speech"),
        ("[direct »Nie!«] dachte sie.", "speech"),
        ("[free_indirect Was sagte man wohl dazu?]", "thought"),
    ],
)
def test_rule(blank, shipped, marked, medium, by):
    nlp = blank if by == "form" else shipped("features")
    doc = to_doc(from_markup(marked), nlp)
    if by == "lemma":
        nlp.get_pipe("stwr_parser")(doc)
    assert media(nlp.get_pipe("stwr_medium")(doc)) == [medium]


def test_the_cue_comes_first(blank):
    doc = to_doc(from_markup("[indirect Er komme morgen], schrieb er."), blank)
    doc.spans["stwr"][0]._.stwr_cues = [doc[4:5]]
    assert media(blank(doc)) == ["writing"]


def test_a_medium_stays_unless_it_is_to_be_overwritten(blank):
    doc = to_doc(from_markup("Sie fragte, [indirect ob er komme]."), blank)
    doc.spans["stwr"][0]._.stwr_medium = "writing"
    assert media(blank(doc)) == ["writing"]
    assert media(blank.create_pipe("stwr_medium", config={"overwrite": True})(doc)) == ["speech"]


def test_errors_name_what_is_wrong(blank):
    with pytest.raises(PipelineError, match="stwr_classifier"):
        blank("Er kam.")
    doc = blank.make_doc("Er kam.")
    doc.spans["stwr"] = [doc[0:2]]
    with pytest.raises(PipelineError, match="labelled ''"):
        blank(doc)
