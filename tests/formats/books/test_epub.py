import pytest
from files import outline, read_one, zipped

from spacy_stwr.errors import InputError
from spacy_stwr.formats.books import archives

NAV = """<nav epub:type="toc"><ol><li><a href="text/b%20eins.xhtml">Regen</a></li>
<li><a href="text/a.xhtml#k2">Schnee</a></li></ol></nav>"""
NCX = """<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/"><navMap>
<navPoint><navLabel><text>Regen</text></navLabel><content src="text/b%20eins.xhtml"/></navPoint>
<navPoint><navLabel><text>Schnee</text></navLabel><content src="text/a.xhtml#k2"/></navPoint>
</navMap></ncx>"""


def page(body):
    return (
        '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.1//EN" "xhtml11.dtd">'
        '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">'
        f"<head><title>Kopf</title></head><body>{body}</body></html>"
    )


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
        ({"O/text/a.xhtml": "<p>offen"}, "O/text/a.xhtml, line 1: bad XML"),
        ({"META-INF/container.xml": "<container/>"}, "names no package"),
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
