import pytest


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
    ],
)
def test_glued_marks_are_split(nlp, parted):
    assert [token.text for token in nlp.make_doc(parted.replace("|", ""))] == parted.split("|")
