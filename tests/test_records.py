import pytest
import spacy

from spacy_stwr.records import get_text


@pytest.mark.parametrize("text", ["", " ", "Ja", " »Ja«,  sagte\u00a0er.\r\n\r\nJa, ja 🙂 "])
def test_the_text_of_a_doc_is_read_as_it_is(text):
    assert get_text(spacy.blank("de")(text)) == text
