import pytest
from books import epub_of, page
from files import marked, outline, read_one, zipped

from spacy_stwr.errors import InputError
from spacy_stwr.formats.books import archives

NAV = """<nav epub:type="toc"><ol><li><a href="text/b%20eins.xhtml">Regen</a></li>
<li><a href="text/a.xhtml#k2">Schnee</a></li></ol></nav>"""
NCX = """<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/"><navMap>
<navPoint><navLabel><text>Regen</text></navLabel><content src="text/b%20eins.xhtml"/></navPoint>
<navPoint><navLabel><text>Schnee</text></navLabel><content src="text/a.xhtml#k2"/></navPoint>
</navMap></ncx>"""


def epub(item="", **changes):
    package = f"""<package xmlns="http://www.idpf.org/2007/opf">
    <metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
    <dc:title>Wetter</dc:title><dc:creator>Ida Berg</dc:creator></metadata>
    <manifest><item id="a" href="text/a.xhtml"/><item id="b" href="text/b%20eins.xhtml"/>{item}
    </manifest><spine><itemref idref="b"/><itemref idref="a"/></spine></package>"""
    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="O/p.opf"/></container>',
        "O/p.opf": package,
        "O/nav.xhtml": page(NAV),
        "O/toc.ncx": NCX,
        "O/text/b eins.xhtml": page(
            '<div class="pg-boilerplate">Licence</div><h2>Eins</h2><p>&raquo;Es <i>reg</i>net'
            '<a epub:type="noteref">1</a>&laquo;,<!-- so -->\n  sagte er.</p>'
            '<aside epub:type="footnote"><p>Im Mai.</p></aside>'
        ),
        "O/text/a.xhtml": page(
            '<p>Lange.</p><h2 id="k2">Zwei</h2>'
            '<p>Schnee<span epub:type="pagebreak">7</span>flocken<br/>fielen.</p>'
        ),
    }
    return zipped(parts | changes)


@pytest.mark.parametrize(
    ("item", "titles"),
    [
        ('<item id="n" href="nav.xhtml" properties="nav"/>', ["Regen", "Schnee"]),
        (
            '<item id="n" href="toc.ncx" media-type="application/x-dtbncx+xml"/>',
            ["Regen", "Schnee"],
        ),
        ("", ["Eins", "Zwei"]),
    ],
)
def test_pages_come_in_reading_order_with_their_chapters(item, titles):
    record = read_one(epub(item), "wetter.epub")
    assert [record.text[s.start_char : s.end_char] for s in record.sections] == [
        "Eins\n\n»Es regnet«, sagte er.\n\nLange.",
        "Zwei\n\nSchneeflocken\nfielen.",
        "Im Mai.",
    ]
    assert outline(record) == [*(("chapter", 1, title) for title in titles), ("notes", 1, None)]
    assert record.meta == {"title": "Wetter", "author": "Ida Berg"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"O/text/a.xhtml": "<p>offen"}, "O/text/a.xhtml, line 1: invalid XML"),
        ({"META-INF/container.xml": "<container/>"}, "does not name a package"),
        ({"META-INF/encryption.xml": '<e><CipherReference URI="O/text/a.xhtml"/></e>'}, "DRM"),
    ],
)
def test_a_damaged_or_locked_book_is_refused(changes, message):
    with pytest.raises(InputError, match=f"a.epub: .*{message}"):
        read_one(epub(**changes), "a.epub")


def test_a_book_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 600)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read_one(epub(), "a.epub")


@pytest.mark.parametrize("listing", [{"not_linear": [0]}, {"unlisted": [0]}])
def test_a_page_of_notes_outside_the_line_of_reading_follows_the_text(listing):
    text = '<p>Er ging.<a epub:type="noteref" href="0.xhtml#n">1</a></p>'
    record = read_one(epub_of('<p id="n">Im Mai.</p>', text, **listing), "a.epub")
    assert (record.text, outline(record)) == ("Er ging.\n\nIm Mai.", [("notes", 1, None)])


def test_an_old_gutenberg_book_loses_its_licence_and_keeps_its_notes():
    start = "<pre>Title: Regen\n\n*** START OF THIS PROJECT GUTENBERG EBOOK REGEN ***</pre>"
    end = "<p>*** END OF THIS PROJECT GUTENBERG EBOOK REGEN ***</p><p>Licence</p>"
    body = '<p>Er ging.</p><div class="footnote">Im Mai.</div>'
    record = read_one(epub_of(start, body, end), "a.epub")
    assert (record.text, record.meta) == ("Er ging.\n\nIm Mai.", {"title": "Regen"})


def test_headings_and_quotations_are_noted_and_add_no_character():
    body = "<h2>Regen</h2><p><q>Sag <q>ja</q>!</q> rief er.</p>"
    record = read_one(epub_of(body), "a.epub")
    assert record.text == "Regen\n\nSag ja! rief er."
    assert marked(record, "headings") == ["Regen"]
    assert marked(record, "quotations") == ["Sag ja!", "ja"]


def test_a_paragraph_that_the_contents_name_is_a_heading():
    item = '<item id="n" href="nav.xhtml" properties="nav"/>'
    changes = {"O/text/b eins.xhtml": page("<p>REGEN</p><p>Es fiel.</p>")}
    assert marked(read_one(epub(item, **changes), "a.epub"), "headings") == ["REGEN", "Zwei"]


def test_a_name_matches_its_link_however_its_umlaut_is_composed():
    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="ü.opf"/></container>',
        "u\u0308.opf": '<p><item id="a" href="t/a.xhtml"/><itemref idref="a"/></p>',
        "t\\a.xhtml": page("Ja."),
    }
    assert read_one(zipped(parts), "a.epub").text == "Ja."
