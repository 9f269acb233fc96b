import pytest

from spacy_stwr.german.blank_lines import ends_in_blank_line, split_paragraphs
from spacy_stwr.german.words import split_words


@pytest.mark.parametrize(
    "gap", ["\n\n", "\r\n\r\n", "\r\r", " \n \t\n\n  ", "\n\u00a0\n", "\n\f\n", "\u2029"]
)
def test_a_blank_line_parts_paragraphs(gap):
    text = f"{gap}Er kam.{gap}Sie ging.{gap}"
    assert split_paragraphs(text) == ["Er kam.", "Sie ging."]
    assert split_words(text).paragraph_starts.tolist() == [3]
    assert ends_in_blank_line(text)


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\r", " \r\n  "])
def test_a_line_end_does_not(gap):
    assert split_paragraphs(f"Er kam.{gap}Sie ging.") == [f"Er kam.{gap}Sie ging."]
    assert not ends_in_blank_line(f"Er kam.\n\nSie ging.{gap}")
