import pytest

from spacy_stwr.german.reflexives import is_said_to_oneself
from spacy_stwr.german.words import split_words


@pytest.mark.parametrize(
    ("frame", "cue", "expected"),
    [
        ("sagte sie sich immer wieder.", 0, True),
        ("fragte sich der Maler im stillen.", 0, True),
        ("sagt Jonas sich.", 0, True),
        ("Die Alte fragte sich,", 2, True),
        ("fragte ich mich.", 0, True),
        ("Ich sage mir:", 1, True),
        ("fragte er mich.", 0, False),
        ("Sie sagte mir:", 1, False),
        ("sagte er sich zur Tür wendend.", 0, False),
        ("fragte sie, sich aufrichtend.", 0, False),
        ("sagte er und setzte sich.", 0, False),
        ("sagte er sichtlich erfreut.", 0, False),
        ("erkundigte sich der Gast.", 0, False),
    ],
)
def test_only_a_reflexive_sagen_or_fragen_is_said_to_oneself(frame, cue, expected):
    assert is_said_to_oneself(split_words(frame).forms, cue) is expected
