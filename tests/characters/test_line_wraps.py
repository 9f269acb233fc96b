"""No result may depend on where the lines of a text wrap."""

import textwrap

import pytest
from markup import from_markup

from spacy_stwr import Character
from spacy_stwr.characters.mentions.tagger import Tagger
from spacy_stwr.characters.mentions.usage import Usage
from spacy_stwr.characters.text import Text
from spacy_stwr.german.words import split_words
from spacy_stwr.records import to_doc

TOWN = "Gestern bin ich in der Stadt angekommen. »Haben Sie ein Zimmer?« fragte ich den Wirt."


def list_speakers(doc):
    return [[character.name for character in s._.stwr_characters] for s in doc.spans["stwr"]]


@pytest.mark.parametrize("gap", [" ", "\n", "\r\n", "\n\n"])
def test_a_text_that_is_one_speech_has_the_speaker_of_its_frame(nlp, gap):
    record = from_markup(f"[direct »Komm herein, sagte Anna,{gap}es ist kalt.«]")
    start = record.text.index("sagte")
    record.stretches[0].frames = [(start, start + len("sagte Anna"))]
    assert list_speakers(nlp.get_pipe("stwr_characters")(to_doc(record, nlp))) == [["Anna"]]


@pytest.mark.parametrize("width", [40, 200])
def test_a_wrapped_paragraph_is_one_paragraph(width):
    text = Text(split_words(textwrap.fill(f"{TOWN} " * 8, width)))
    assert not text.paragraph.any()


def test_long_lines_that_end_with_a_sentence_are_paragraphs():
    assert Text(split_words(f"{TOWN} {TOWN}\n" * 3)).paragraph.max() == 2


def test_a_name_that_wraps_to_the_last_line_is_no_signature(nlp):
    last = "Im Gasthof am Markt traf ich heute früh den Bruder des Wirts, Otto."
    plain = f"Lieber Karl!\n\n{TOWN}\n\n{last}\n\nDeine Anna"
    wrapped = "\n\n".join(textwrap.fill(part, 63) for part in plain.split("\n\n"))
    assert ",\nOtto." in wrapped
    assert list_speakers(nlp(wrapped)) == list_speakers(nlp(plain))
    assert list_speakers(nlp(plain))[0] == ["Anna"]


@pytest.mark.parametrize(
    ("plain", "wrapped"), [("Tjorve", "Tjor-\nve"), ("Boten-Simon", "Boten-\nSimon")]
)
def test_a_hyphenated_name_has_the_same_features(nlp, plain, wrapped):
    vocabulary = nlp.get_pipe("stwr_characters").engine.weights.vocabulary

    def describe(name):
        tagger = Tagger(Usage(Text(split_words(f"Da kam {name} herein.")), []), vocabulary)
        return {key: values.tolist() for key, values in tagger.describe(tagger.places).items()}

    assert describe(wrapped) == describe(plain)


def test_a_hyphenated_pronoun_of_the_wrong_gender_is_replaced(nlp):
    for pronoun in ("dieser", "die-\nser"):
        record = from_markup(f"Anna trat ein. [direct »Komm«], sagte {pronoun}.")
        start = record.text.index(pronoun)
        record.stretches[0].speakers = [(start, start + len(pronoun))]
        (span,) = (doc := to_doc(record, nlp)).spans["stwr"]
        span._.stwr_characters = [Character(name="Anna", gender="female")]
        (span,) = nlp.get_pipe("stwr_characters")(doc).spans["stwr"]
        assert [mention.text for mention in span._.stwr_speakers] == ["Anna"]
