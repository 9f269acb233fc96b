import pytest

from spacy_stwr.german.segments import find_segments
from spacy_stwr.german.words import split_words

VERBS = {"kam", "ging", "sagte", "rief", "Komm", "ist", "sei", "fragte", "geht", "Bleib", "sah"}


def cut(text, sentence_starts=()):
    words = split_words(text)
    extents = find_segments(
        words.forms,
        [form in VERBS for form in words.forms],
        sentence_starts=sentence_starts,
        paragraph_starts=words.paragraph_starts.tolist(),
    )
    return [text[slice(*words.characters(*extent))] for extent in extents]


@pytest.mark.parametrize(
    "marked",
    [
        "Sie fragte,| ob er fort sei.",
        "Er kam;| sie ging.",
        "Er sagte:| »Komm her.«| Sie ging.",
        "Er kam und| sah sie.",
        "Hans und Grete, die Kinder, kam er besuchen.",
        "»Komm her«,| sagte er.",
        "»Ja«, sagte er.",
        "»Bleib doch!«| rief der Alte.",
        "Er kam,| müde und matt.| Welch ein Tag!",
        "Er ging. –| Sie kam.",
        "Erstes Kapitel|\n\nEr kam.",
        "Er sah das\n\nalte Haus.",
        "Er ging.\n\n* * *",
    ],
)
def test_cuts(marked):
    assert cut(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_a_closing_single_mark_cuts_and_an_apostrophe_does_not():
    assert cut("'Komm her' sagte er.") == ["'Komm her'", "sagte er."]
    assert cut("Das ist Hans' Hut, so geht's.") == ["Das ist Hans' Hut,", "so geht's."]


def test_a_sentence_takes_its_opening_mark_along():
    assert cut("Stille – »Komm her!«", sentence_starts=[0, 3]) == ["Stille –", "»Komm her!«"]


def test_no_sentence_begins_after_a_word():
    assert cut("Er sah den Wagen.", sentence_starts=[0, 3]) == ["Er sah den Wagen."]


def test_texts_without_words():
    assert cut("") == []
    assert cut("?!") == ["?!"]
