"""The files of tests/faults that a reader once got wrong."""

import pytest
from files import outline, read_all, read_fault, written

from spacy_stwr.errors import InputError, StwrWarning

pytestmark = pytest.mark.filterwarnings("error::spacy_stwr.errors.StwrWarning")

GREETING = "»Grüß Gott«, sagte der Müller. „Schön“ – rief sie."
TALE = (
    "»Bleib doch noch eine Weile!« rief der Alte, und er erzählte ihr eine lange und sehr alte "
    "Geschichte von dem Müller, der in dem Dorfe Hohen-Cremmen wohnte und niemals zur Kirche "
    "gegangen war. Sie hörte ihm zu und sagte gar nichts dazu."
)
SEQUEL = (
    "Am anderen Morgen ging sie früh aus dem Hause und kam erst wieder, als es schon ganz dunkel "
    "war und niemand mehr im Dorfe an sie gedacht hatte."
)
TEXTS = {
    "apple-books.epub": ["»Bleib doch!« rief der Alte."],
    "badtitle.pdf": [TALE],
    "br.html": ["Eins\nzwei\n\ndrei\nvier\n\nfünf"],
    "c1-references.html": ["„Bleib doch!“ rief der Alte – und ging."],
    "class-names.epub": [
        "Erstes Kapitel\n\nEr schrieb:\n\n»Komm morgen zu mir.«\n\nSie las es.\n\nEnde."
    ],
    "cropped-spread.pdf": [f"{TALE} {SEQUEL}"],
    "dropcap-frame.docx": ["Sie sagte, der Kahn sei leck."],
    "dropcap-image.epub": ["Er sagte, der Kahn sei leck.\n\n»Wir rudern trotzdem«, rief Imke."],
    "eof-rows.tsv": ["Er ging .", "Sie kam ."],
    "hidden-p.html": ["»Ja«, sagte er.\n\nEnde."],
    "hidden-text.docx": ["Er ging heim."],
    "hiddenmain.html": ["»Ja«, sagte er."],
    "meta-macintosh.html": [GREETING],
    "notes-not-linear.epub": ["Er ging.\n\nMan sagt, er sei geflohen."],
    "notrendered.html": ["A.\n\nB."],
    "null-text.jsonl": ["»Ja«, sagte er."],
    "pagebreak-wraps-word.epub": ["Der Steg war naß.\n\n»Niemand darf an Bord«, sagte Imke."],
    "prewrap.html": ["Berta trat zu Konrad.\n\n»Ist das unser Wagen?«\n\n»Vermutlich.«"],
    "recognizer-quotes.tsv": ['" Bleib doch ! " rief er .'],
    "rot90.pdf": [TALE],
    "rowwise.pdf": [
        "»Ist das unser Wagen?« fragte Berta und trat an den Zaun, wo der Hund schon lange "
        "wartete. »Vermutlich«, sagte Konrad und nahm den Koffer auf, der seit dem Morgen im Flur "
        "stand."
    ],
    "ruby.html": ["»Komm, Effi«, rief sie."],
    "tab-quote-swallows-rows.csv": ['"Komm her!', "Sie ging fort.", 'Bleib doch!"', '"Ja."'],
    "two-gutenberg-books.txt": ["»Bleib doch!« rief der Alte.\n\n»Ich gehe«, sagte Anna."],
    "twomain.html": [
        "Eins.\n\nJürgen öffnete die Tür.\n\n»Grüß dich«, sagte Käthe. »Wo warst du so lange?«\n\n"
        "»Draußen«, sagte Jürgen."
    ],
    "umlaut-name.epub": ["»Bleib doch!« rief der Alte."],
    "unclosed-font.html": ["\n".join(f"»Satz {n}«, sagte Anna." for n in range(300))],
    "until.html": ["Eins.\n\nKapitel zwei: »Ja«, sagte er."],
    "utf8-one-bad-byte.html": [GREETING],
    "watermark3.pdf": [f"{TALE} {SEQUEL}"],
    "x-cdata.xhtml": [f"{GREETING} Ende."],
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


def test_a_stray_byte_is_named():
    with pytest.raises(
        InputError, match=r"byte\.txt: .* line 1 has the byte 0x92, after .*Wo geht"
    ):
        read_fault("one-bad-byte.txt")


def test_a_news_page_gives_its_article():
    with pytest.warns(StwrWarning, match="left out: everything around the article"):
        (record,) = read_fault("news.html")
    assert [" ".join(paragraph.split()[:3]) for paragraph in record.text.split("\n\n")] == [
        *("Fähre fährt wieder", "Nach drei Wochen", "Das Hochwasser hatte", "„Wir haben Tag"),
        *("Die Preise bleiben", "Ob die Fahrt", "„Nein.“", "Im Herbst will"),
    ]
    assert record.text.endswith("nach dem die Fähre alle zwanzig Minuten ablegt.")


def test_a_garbled_text_layer_gets_a_warning():
    with pytest.warns(StwrWarning, match=r"fraktur\.pdf: the PDF's text layer seems garbled"):
        read_fault("fraktur.pdf")


@pytest.mark.parametrize(
    ("name", "meta"),
    [
        ("badtitle.pdf", {"author": "M"}),
        ("dracor-author.xml", {"title": "T", "author": "Max Muster", "year": "1772"}),
        ("fromto.xml", {"title": "T", "author": "Muster, Max", "year": "1895"}),
    ],
)
def test_the_metadata_is_right(name, meta):
    assert [record.meta for record in read_fault(name)] == [meta]


@pytest.mark.parametrize("name", ["castitem.xml", "prefix.xml"])
def test_the_cast_is_right(name):
    (record,) = read_fault(name)
    assert [(person.id, person.name) for person in record.cast] == [("a1", "Anna"), ("k1", "Karl")]


def test_pointers_with_a_prefix_name_each_speaker():
    (record,) = read_fault("prefix.xml")
    assert [(record.text[a:b], *ids) for a, b, *ids in record.source["attributions"]] == [
        ("»Bleib doch!«", ["k1"], ["a1"]),
        ("»Nein«", ["a1", "k1"], []),
    ]
