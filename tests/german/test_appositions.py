import pytest

from spacy_stwr.german.appositions import count_opening


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (", eine", ",", True),
        (", ein junger", ",", True),
        (", die neue Zürcher", ",", True),
        (", der", "sagte", False),
        (", der mit dem", ",", False),
        ("und der", ",", False),
    ],
)
def test_an_apposition_has_an_article_and_two_commas(before, after, expected):
    assert count_opening(["Berg", *before.split()], [after]) == expected * len(before.split())


@pytest.mark.parametrize("name", ["Lang", "Öztürk", "Meier"])
def test_the_speaker_is_the_name_before_an_apposition(nlp, name):
    doc = nlp(f"{name}, ein Nachbar, sagte: „Das geht nicht.“")
    assert [mention.text for mention in doc.spans["stwr"][0]._.stwr_speakers] == [name]
