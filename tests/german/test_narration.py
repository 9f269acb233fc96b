import pytest

from spacy_stwr.german.narration import NARRATION_NAMES, describe_narration
from spacy_stwr.german.words import split_words

THIRD = "Er ging zum Tor. »Ich kam zu spät«, sagte er. "
FIRST = "Ich ging zum Tor. »Du kommst zu spät«, sagte ich. "
PRESENT = "Er geht zum Tor. »Ich kam zu spät«, sagt er. "


def tell(text, **options):
    rows = describe_narration(split_words(text), **options)
    return dict(zip(NARRATION_NAMES, rows[-1].tolist(), strict=True))


def unmarked(text):
    return text.replace("»", "").replace("«", "")


@pytest.mark.parametrize("change", [str, unmarked])
def test_frames_show_the_person_even_without_marks(change):
    assert tell(change(THIRD * 30))["first_person_frames"] == 0
    assert tell(change(FIRST * 30))["first_person_frames"] > 1


def test_tense_and_marks():
    assert tell(PRESENT * 30)["present_narration"] > 0.8
    assert tell(THIRD * 30)["marked_frames"] > 0.9
    assert tell(THIRD * 30)["unmarked_frames"] == tell(THIRD * 30)["present_narration"] == 0
    assert tell(unmarked(THIRD * 30))["unmarked_frames"] > 0.9


def test_marks_can_be_thought_away():
    imagined, real = tell(THIRD * 30, with_marks=False), tell(unmarked(THIRD * 30))
    assert imagined == pytest.approx(real, abs=0.02)


def test_one_sentence_says_little_and_none_says_nothing():
    assert tell(THIRD)["frames_seen"] < 0.2
    assert describe_narration(split_words("")).shape == (0, len(NARRATION_NAMES))
