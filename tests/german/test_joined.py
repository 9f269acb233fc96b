import numpy
import pytest

from spacy_stwr.german.context import describe_context
from spacy_stwr.german.joined import join_words
from spacy_stwr.german.narration import describe_narration
from spacy_stwr.german.words import split_words

# Each would change its neighbour, if they were one text.
TEXTS = [
    "»Ich gehe nun,",
    "sagte ich",
    "und du bleibst.«",
    "Er",
    "ging.\n\nErstes Kapitel\n\n»Ja«,",
]


@pytest.mark.parametrize("describe", [describe_context, describe_narration])
def test_joined_texts_are_described_as_each_is_alone(describe):
    parts = list(map(split_words, TEXTS))
    assert (describe(join_words(parts)) == numpy.vstack(list(map(describe, parts)))).all()


def test_offsets_count_in_the_joined_text():
    words = join_words(list(map(split_words, TEXTS)))
    assert [words.text[slice(*words.characters(*e))] for e in words.quotations] == ["»Ja«"]
    assert [words.forms[slice(*extent)] for extent in words.headings] == [["Erstes", "Kapitel"]]
    assert [words.forms[at] for at in words.paragraph_starts] == ["Erstes", "„"]
