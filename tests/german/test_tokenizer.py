import pytest
import spacy
from project import ROOT


@pytest.mark.parametrize(
    "parted",
    [
        "sagte|:|»|Nein",
        "Ja|!|«|rief",
        "Ja|“|,|sagte",
        "kam|.|«|Er",
        "›|ja|‹",
        "ging|.|—|»|Nein",
        "Nein|.|«|–",
        "aber|--",
        "Wort|—|Wort",
        "\ufeff|»|Ja",
        ">>|Komm|<<|,",
        ",,|Komm|.|''",
        "z.B.",
        "sagte|,|\u200b|der|\u200b|Hafen",
    ],
)
def test_glued_marks_are_split(nlp, parted):
    assert [token.text for token in nlp.make_doc(parted.replace("|", ""))] == parted.split("|")


def test_a_rule_of_symbols_is_one_token(nlp):
    doc = nlp((ROOT / "tests/faults/rule-of-equals.txt").read_text("utf-8"))
    assert [len(token) for token in doc if "=" in token.text] == [doc.text.count("=")]


def test_one_line_mends_a_pipeline_with_spacys_tokenizer(tmp_path):
    nlp, text = spacy.blank("de"), "Er sagte:»Nein, ich bleibe.«"
    nlp.add_pipe("stwr_classifier")
    doc = nlp(text)
    assert doc.spans["stwr"][0].text.startswith("sagte")
    nlp.tokenizer = spacy.registry.tokenizers.get("spacy_stwr.Tokenizer.v1")()(nlp)
    nlp.to_disk(tmp_path)
    for doc in (nlp(text), spacy.load(tmp_path)(text)):
        assert [span.text for span in doc.spans["stwr"]] == ["»Nein, ich bleibe.«"]
