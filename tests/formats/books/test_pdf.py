import textwrap

import pytest
from books import PICTURE, pdf, printed, typed
from files import marked, outline, read_one

from spacy_stwr.errors import InputError, StwrWarning

pytestmark = pytest.mark.filterwarnings("error::spacy_stwr.errors.StwrWarning")

PARAGRAPHS = [
    "Der Fischer hob das Netz, das er am Abend zuvor hinter dem Steg ausgelegt hatte, und fand "
    "nichts darin als einen alten Schuh. Er besah ihn lange.",
    "»Ist der Kahn leck?«",
    "»Ja.«",
    "Imke trat ans Ufer und sah über das Wasser, auf dem noch der Nebel lag, so daß von der Insel "
    "nichts zu erkennen war als die Spitze des Kirchturms. Dann zog sie die Schuhe aus, raffte den "
    "Rock und stieg ein.",
    "»Wir rudern trotzdem«, sagte sie, »und wenn wir bis zum Abend schöpfen müssen.«",
]
TEXT = "\n\n".join(PARAGRAPHS)


def lines(*, indent="", gap=()):
    return [x for p in PARAGRAPHS for x in (*textwrap.wrap(p, 40, initial_indent=indent), *gap)]


def pages(rows, height=4):
    return [typed(rows[start : start + height]) for start in range(0, len(rows), height)]


@pytest.mark.parametrize("layout", [{"indent": "  "}, {"gap": [""]}, {}])
@pytest.mark.parametrize("height", [5, 40])
def test_lines_become_paragraphs(layout, height):
    record = read_one(pdf(*pages(lines(**layout), height)), "no-suffix")
    assert (record.text, record.meta) == (TEXT, {"title": "Wetter"})


@pytest.mark.parametrize(
    "margins",
    [
        lambda n: [printed(str(n), 7, column=20)],
        lambda n: [printed(f"– {n} –", -2, column=18)],
        lambda n: [printed("Der Kahn", -2), printed(f"Seite {n} von 20", 7)],
        lambda n: [printed(f"{n} Ida Berg" if n % 2 else f"Der {'AB'[n // 14]}-Kahn {n}", -2)],
        lambda n: [printed("Der Kahn", -1, size=8), printed(f"Verlag am Steg {n}/20", 5, size=8)],
        lambda n: [printed(str(n), -4), printed("Erstes Kapitel.", -2)],
    ],
)
def test_page_numbers_and_running_heads_are_left_out(margins):
    numbered = (page + margins(n) for n, page in enumerate(pages(lines(indent="  ")), 11))
    assert read_one(pdf(*numbered), "a.pdf").text == TEXT


def test_columns_are_read_in_turn():
    rows = lines(indent="  ")
    assert read_one(pdf(typed(rows[:9]) + typed(rows[9:], column=45)), "a.pdf").text == TEXT


@pytest.mark.parametrize("offset", [0, 0.5])
def test_columns_that_are_stored_row_by_row_are_read_in_turn(offset):
    rows, title = lines(indent="  "), "Wie der Fischer und seine Tochter Imke zur Insel ruderten"
    content = [printed(title, -3, column=10)]
    for row in range(9):
        for column, text in enumerate(rows[row::9]):
            indent = len(text) - len(text.lstrip())
            content.append(
                printed(text.strip(), row + offset * column, column=43 * column + indent)
            )
    assert read_one(pdf(content), "a.pdf").text == f"{title}\n\n{TEXT}"


def test_names_in_the_margin_stay_with_their_speeches():
    speeches = [(name, "Wir rudern bis zum Abend hinaus.") for name in ("IMKE", "JAN") * 3]
    content = [
        printed(text, 2 * row, column=10 * column)
        for row, speech in enumerate(speeches)
        for column, text in enumerate(speech)
    ]
    assert read_one(pdf(content), "a.pdf").text.split() == " ".join(map(" ".join, speeches)).split()


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize(
    "turn", [b"1 0 0 1 0 0", b"0 1 -1 0 620 0", b"-1 0 0 -1 620 620", b"0 -1 1 0 0 620"]
)
def test_a_turned_page_reads_the_same(turn, rotation):
    turned = [turn + b" cm", *typed(lines(indent="  "))]
    assert read_one(pdf(turned, entries=b"/Rotate %d" % rotation), "a.pdf").text == TEXT


def test_what_is_cropped_off_a_line_is_left_out():
    rows = enumerate(typed(lines(indent="  ")))
    content = [part for n, row in rows for part in (row, printed("Nebenan", n, column=50))]
    assert read_one(pdf(content, entries=b"/CropBox [0 0 310 620]"), "a.pdf").text == TEXT


@pytest.mark.parametrize(
    "watermark",
    [
        b"/Artifact <</Subtype /Watermark>> BDC %s EMC" % printed("Leseprobe", 1.5, column=5),
        b"q .7 .7 -.7 .7 400 100 cm %s Q" % printed("Leseprobe", 30, size=40),
        b"q 0 1 -1 0 580 400 cm %s Q" % printed("Leseprobe", 0),
        printed("Leseprobe", 2, size=40),
    ],
    ids=["marked", "slanted", "in the margin", "large"],
)
def test_a_watermark_is_left_out(watermark):
    stamped = ([*page, watermark] for page in pages(lines(indent="  "), 5))
    assert read_one(pdf(*stamped), "a.pdf").text == TEXT


def test_words_are_joined_over_lines_and_pages():
    first = ["Sie fuhren am Morgen nach Hohen-", "Cremmen und erzählten alte Ge-"]
    second = ["schichten von dem Kahn, den Haus-", "und Hofhunden und dem Fischer."]
    numbered = ([*typed(rows), printed(str(n), 7)] for n, rows in enumerate([first, second], 1))
    assert read_one(pdf(*numbered), "a.pdf").text == (
        "Sie fuhren am Morgen nach Hohen-Cremmen und erzählten alte Geschichten von dem Kahn, "
        "den Haus- und Hofhunden und dem Fischer."
    )


@pytest.mark.parametrize(
    ("titles", "size"), [(["Am Steg", "Im Kahn"], 14), (["Kapitel 1", "Kapitel 2"], 10)]
)
def test_headings_begin_chapters_and_are_no_running_heads(titles, size):
    chapters = [[printed(title, -2, size=size), *typed(lines(indent="  "))] for title in titles]
    record = read_one(pdf(*chapters), "a.pdf")
    assert outline(record) == [("chapter", 1, title) for title in titles]
    assert marked(record, "headings") == titles
    assert record.text == f"{titles[0]}\n\n{TEXT}\n\n{titles[1]}\n\n{TEXT}"


def test_a_footnote_follows_the_text_and_loses_its_sign_there():
    first, *rest = pages(lines(indent="  "), 6)
    first[4:5] = [first[4], printed("1", 3.7, column=22, size=6)]
    record = read_one(pdf([*first, printed("1 Im Mai.", 8, size=8)], *rest), "a.pdf")
    assert (record.text, outline(record)) == (f"{TEXT}\n\n1 Im Mai.", [("notes", 1, None)])


def test_an_initial_belongs_to_its_word():
    rows = ["   er Fischer hob das Netz und fand", "   nichts darin als einen ganz alten", "Schuh."]
    record = read_one(pdf([printed("D", 1, size=28), *typed(rows)]), "a.pdf")
    assert (
        record.text == "Der Fischer hob das Netz und fand nichts darin als einen ganz alten Schuh."
    )


@pytest.mark.parametrize(
    "scans",
    [
        [[PICTURE]],
        [[PICTURE, printed("Digitalisiert von der Bibliothek", 40)]] * 3,
        [typed(lines()), *[[PICTURE]] * 9],
    ],
    ids=["bare", "stamped", "with a cover sheet"],
)
def test_a_scan_is_refused(scans):
    with pytest.raises(InputError, match=r"a\.pdf: the PDF has no text layer.*scanned.*OCR"):
        read_one(pdf(*scans), "a.pdf")


def test_a_scan_with_a_text_layer_is_read_and_pages_without_one_get_a_warning():
    with pytest.warns(StwrWarning, match="1 of 2 pages are images with no text layer.* page 2"):
        record = read_one(pdf([PICTURE, b"3 Tr", *typed(lines(indent="  "))], [PICTURE]), "a.pdf")
    assert record.text == TEXT


def test_a_locked_pdf_is_refused():
    key = b"<" + b"ab" * 32 + b">"
    lock = b"/Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O %s /U %s>>" % (key, key)
    with pytest.raises(InputError, match="locked with a password"):
        read_one(pdf(typed(["Ja."]), trailer=lock), "a.pdf")


def test_fonts_that_name_no_letters_are_refused():
    with pytest.raises(InputError, match="fonts do not say which letters"):
        read_one(pdf(typed(["\x01\x03\x05\x06 \x07\x0e\x0f"])), "a.pdf")


def test_long_s_that_has_become_another_letter_gets_a_warning():
    line = "Die Frau und der Fischer sagten, sie sei so müde."
    assert read_one(pdf(typed([line] * 30)), "a.pdf").text.count("sie sei so") == 30
    with pytest.warns(StwrWarning, match="text layer seems garbled"):
        read_one(pdf(typed([line.replace("s", "f")] * 30)), "a.pdf")
