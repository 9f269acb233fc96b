"""The files of tests/faults that a reader once got wrong."""

import pytest
from files import outline, read_all, read_fault, written

from spacy_stwr.errors import InputError

pytestmark = pytest.mark.filterwarnings("error::spacy_stwr.errors.StwrWarning")

TEXTS = {
    "apple-books.epub": ["»Bleib doch!« rief der Alte."],
    "class-names.epub": [
        "Erstes Kapitel\n\nEr schrieb:\n\n»Komm morgen zu mir.«\n\nSie las es.\n\nEnde."
    ],
    "dropcap-frame.docx": ["Sie sagte, der Kahn sei leck."],
    "dropcap-image.epub": ["Er sagte, der Kahn sei leck.\n\n»Wir rudern trotzdem«, rief Imke."],
    "eof-rows.tsv": ["Er ging .", "Sie kam ."],
    "hidden-text.docx": ["Er ging heim."],
    "notes-not-linear.epub": ["Er ging.\n\nMan sagt, er sei geflohen."],
    "null-text.jsonl": ["»Ja«, sagte er."],
    "pagebreak-wraps-word.epub": ["Der Steg war naß.\n\n»Niemand darf an Bord«, sagte Imke."],
    "recognizer-quotes.tsv": ['" Bleib doch ! " rief er .'],
    "tab-quote-swallows-rows.csv": ['"Komm her!', "Sie ging fort.", 'Bleib doch!"', '"Ja."'],
    "two-gutenberg-books.txt": ["»Bleib doch!« rief der Alte.\n\n»Ich gehe«, sagte Anna."],
    "umlaut-name.epub": ["»Bleib doch!« rief der Alte."],
}


@pytest.mark.parametrize("name", TEXTS)
def test_the_text_is_right(name):
    assert [record.text for record in read_fault(name)] == TEXTS[name]


def test_a_note_outside_the_line_of_reading_is_in_the_notes():
    (record,) = read_fault("notes-not-linear.epub")
    assert (outline(record), record.sections[0].start_char) == ([("notes", 1, None)], 10)


def test_a_book_of_pictures_is_refused():
    with pytest.raises(InputError, match=r"only-pictures\.epub: the book has no text"):
        read_fault("only-pictures.epub")


def test_documents_with_one_id_come_back_from_tsv_as_two():
    assert len(read_all(written(read_fault("duplicate-ids.csv"), "tsv"), "d.tsv")) == 2


def test_a_paragraph_a_line_is_written_as_paragraphs():
    records = read_fault("paragraph-per-line.txt")
    assert written(records, "narration").decode().split("\n\n") == [
        *("»Bleib doch!« rief der Alte.", "»Ich muss gehen«, sagte Anna."),
        "Draußen fiel Schnee.\n",
    ]
    assert written(records, "tei").partition(b"<body>")[2].count(b"<p>") == 3
