import warnings

import pytest
from files import marked, outline, read_one, written
from markup import from_markup

from spacy_stwr.errors import InputError, StwrWarning

pytestmark = pytest.mark.filterwarnings("error::spacy_stwr.errors.StwrWarning")

GUTENBERG = """<!DOCTYPE html><html><head><title>The Project Gutenberg eBook of Regen</title>
<meta name="dc.title" content="Regen"><meta name="dc.creator" content="Ida Berg">
<style>p { margin: 0 }</style></head><body>
<section class="pg-boilerplate pgheader">*** START OF THE PROJECT GUTENBERG EBOOK ***</section>
<p class="toc"><a href="#k1">Am Steg</a></p>
<h2 id="k1">Am Steg</h2>
<p>&raquo;Es reg<span class="pagenum"><a id="Seite_5">[S. 5]</a></span>net&laquo;,
sagte er.<a href="#F1" class="fnanchor">[1]</a>
<div class="footnote"><p>Im Mai.</div>
<h2>Im Kahn</h2><p><q>Ja</q>, sagte sie.
<section class="pg-boilerplate pgheader">Licence</section></body></html>"""

WIKISOURCE = """<!DOCTYPE html><title>Regen – Wikisource</title><body><div>Anmelden</div>
<main><h1 id="firstHeading">Regen</h1><div id="mw-content-text"><div class="mw-parser-output">
<div class="ws-noexport" style="display:none"><span id="ws-author">Ida Berg</span></div>
<table id="textdaten"><tr><td>Herausgeber:</td></tr></table>
<h2>Am Steg<span class="mw-editsection">[Bearbeiten]</span></h2>
<p>»Es regnet«, <span class="PageNumber">[<b><a href="/s">5</a></b>]</span> sagte er.<sup
class="reference"><a href="#n">[WS 1]</a></sup></p><h2>Im Kahn</h2><p><q>Ja</q>, sagte sie.</p>
<ol class="references"><li id="n"><span class="mw-cite-backlink"><a href="#r">↑</a></span> Im Mai.
</ol></div><div class="printfooter">Abgerufen von</div></div></main><footer>Impressum</footer>"""


def text_of(body):
    return read_one(body, "a.html").text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("content", [GUTENBERG, WIKISOURCE], ids=["Gutenberg", "Wikisource"])
def test_a_page_gives_the_work_without_the_site(content, encoding):
    record = read_one(content.encode(encoding, "xmlcharrefreplace"), "regen.txt")
    assert record.text.split("\n\n") == [
        *("Am Steg", "»Es regnet«, sagte er.", "Im Kahn", "Ja, sagte sie.", "Im Mai."),
    ]
    assert record.meta == {"title": "Regen", "author": "Ida Berg"}
    assert [kind for kind, _, _ in outline(record)] == ["chapter", "chapter", "notes"]
    assert marked(record, "headings") == ["Am Steg", "Im Kahn"]
    assert marked(record, "quotations") == ["Ja"]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ('Er <span class="pagenum">Seite xii</span>kam', "Er kam"),
        ('<span role="doc-pagebreak">[12] Er</span> kam', "Er kam"),
        ('<span epub:type="pagebreak" title="12">12Er</span> kam', "Er kam"),
        ('<h2 class="pagebreak">II</h2><div class="pagebreak">Er kam</div>', "II\n\nEr kam"),
        ('Er <a class="noteref" href="#n">kam</a><a class="footnote" href="#n">*)</a>', "Er kam"),
        ('<h2 class="toc"><a href="#t">Er</a></h2><p class="nav">kam</p>', "Er\n\nkam"),
        ('<div><img alt="Initiale E"></div><p>r kam', "Er kam"),
        ('<p><img alt="E">Er kam <img alt="Ein Kahn">', "Er kam"),
        ('<p><img alt="E"><span hidden>E</span>R kam', "ER kam"),
        ('<p><img alt="O"> Gott', "O Gott"),
        ('<img alt="A"><p>Er kam', "Er kam"),
        ("<header>Er</header><center>kam</center>", "Er\n\nkam"),
        ("Er<br>kam<br>\n<br>nicht", "Er\nkam\n\nnicht"),
        ("<pre>Er\r\nkam\r\n\r\nnicht</pre>", "Er\nkam\n\nnicht"),
        ("<p>Er</p></body></html><p>kam", "Er\n\nkam"),
        ("<p>Er&#1;kam", "Er kam"),
        ('<o:p @click="x" title="&#1;">Er</o:p> <a"b>kam', "Er kam"),
        ("<dialog open>Er</dialog><dialog>ging</dialog>kam", "Er\n\nkam"),
        ("<style>p{} .a, .b { white-space: pre-line }</style><p class=b>Er\n\nkam", "Er\n\nkam"),
        ('<pre><span style="white-space: normal">Er\nkam</span>\nnicht', "Er kam\nnicht"),
        ("<style>@media print { p { white-space: pre } }</style><p>Er\nkam", "Er kam"),
        (
            "<?xml version='1.0'?><html><head><title/></head><body>Er&#32;kam</body></html>",
            "Er kam",
        ),
        ("<?xml version='1.0'?><html><p>Er<br>kam", "Er\nkam"),
    ],
)
def test_only_what_is_no_text_is_left_out(body, text):
    assert text_of(body) == text


@pytest.mark.parametrize(
    "notes",
    [
        '<div class="footnotes"><ol><li><p>Im Mai.<a class="footnote-back">↩︎</a></ol></div>',
        '<div class="footnotes"><div><p><a class="footnote-back">1</a>. Im Mai.</div></div>',
        '<section role="doc-endnotes"><aside epub:type="footnote">Im Mai.</aside></section>',
    ],
)
def test_pandocs_footnotes_are_notes(notes):
    text = '<p>Er ging.<a class="footnote-ref" href="#fn1"><sup>1</sup></a></p>'
    record = read_one(f"{text}{notes}<p>Ende.</p>", "a.html")
    assert record.text == "Er ging.\n\nEnde.\n\nIm Mai."
    assert outline(record) == [("notes", 1, None)]


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("<nav>{}</nav>Ja.", "tables of contents and navigation"),
        ('<div style="display: none">{}</div>Ja.', "hidden text"),
        ("<p>{}</p><main>Ja.</main>", "everything outside <main>"),
    ],
)
def test_much_that_is_left_out_gets_a_warning(body, kind):
    with pytest.warns(StwrWarning, match=f"a.html: 99% of the text is left out: {kind}"):
        assert text_of(body.format("Es regnete. " * 30)) == "Ja."


@pytest.mark.parametrize(
    ("line", "gap"),
    [("<font>Ja ", " "), ("<font><b>Ja<br>", "\n"), ("<div><p>J<i>a</i></p>", "\n\n")],
)
def test_a_page_that_never_closes_its_elements_is_read_whole(line, gap):
    assert text_of(line * 3000) == gap.join(["Ja"] * 3000)


def test_a_page_that_is_nested_beyond_reason_is_refused():
    with pytest.raises(InputError, match=r"a\.html: the HTML is nested too deeply"):
        text_of("".join(f"<e{n}>Ja " for n in range(3000)))


@pytest.mark.parametrize("prolog", ["", "<?xml version='1.0'?>"])
def test_a_page_with_large_embedded_pictures_is_read(prolog):
    part = f'<p>Ja.</p><img src="data:image/png;base64,{"A" * 2**20}"/>'
    assert text_of(f"{prolog}<html><body>{part * 12}</body></html>") == "\n\n".join(["Ja."] * 12)


@pytest.mark.parametrize(
    ("declared", "actual"),
    [
        ("iso-8859-1", "cp1252"),
        ("macintosh", "mac_roman"),
        ("iso-8859-1", "utf-8"),
        ("utf-8", "cp1252"),
        ("utf-8", "utf-16"),
    ],
)
def test_the_declared_encoding_counts_if_the_bytes_fit_it(declared, actual):
    head = f'<meta http-equiv="Content-Type" content="text/html; charset={declared}">'
    assert text_of(f"{head}<p>„Grüß Gott“ – »schön«".encode(actual)) == "„Grüß Gott“ – »schön«"


def test_a_named_encoding_goes_before_the_declared_one():
    content = '<meta charset="iso-8859-1"><p>Grüß Gott'.encode("cp850")
    assert read_one(content, "a.html", encoding="cp850").text == "Grüß Gott"


def test_a_stray_byte_in_the_text_is_named():
    content = "<p>Schön, wie geht".encode() + b"\x92s"
    with pytest.warns(StwrWarning, match="first comes after 'Schön, wie geht'"):
        assert text_of(b'<meta charset="utf-8">' + content) == "Schön, wie geht\ufffds"
    with pytest.raises(InputError, match="line 1 has the byte 0x92"):
        text_of(content)


def test_our_own_page_gives_its_text():
    page = written([from_markup("[direct »Ja!«] rief er.\n\nSie ging.")], "html")
    with warnings.catch_warnings(action="ignore"):  # The legend is longer than this text.
        assert text_of(page).endswith("»Ja!« rief er.\n\nSie ging.")
