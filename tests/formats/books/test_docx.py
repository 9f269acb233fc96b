import pytest
from files import outline, read_one, zipped

from spacy_stwr.errors import InputError

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
STYLES = f"""<w:styles {W}><w:style w:styleId="a1"><w:name w:val="heading 1"/></w:style>
<w:style w:styleId="Kap"><w:name w:val="Kapitel"/><w:basedOn w:val="a1"/></w:style>
<w:style w:styleId="v1"><w:name w:val="toc 1"/></w:style></w:styles>"""


def relations(**targets):
    lines = (f'<Relationship Type="r/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f"<Relationships>{''.join(lines)}</Relationships>"


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraph(text, style="Standard"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{run(text)}</w:p>'


def docx(*paragraphs, note=""):
    title = '<c xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Wetter</dc:title></c>'
    return zipped(
        {
            "_rels/.rels": relations(officeDocument="/word/d.xml", **{"core-properties": "c.xml"}),
            "c.xml": title,
            "word/_rels/d.xml.rels": relations(styles="s.xml", footnotes="f.xml"),
            "word/s.xml": STYLES,
            "word/f.xml": f"<w:footnotes {W}><w:footnote>{note}</w:footnote></w:footnotes>",
            "word/d.xml": f"<w:document {W}><w:body>{''.join(paragraphs)}</w:body></w:document>",
        }
    )


def test_text_reads_as_with_all_changes_accepted_and_notes_follow_it():
    changed = (
        f"<w:p>{run('»Es reg')}<w:r><w:softHyphen/></w:r>{run('net')}<w:del>{run(' nie')}</w:del>"
        f"<w:r><w:footnoteReference/><w:instrText>PAGE</w:instrText></w:r><w:ins>{run('!')}</w:ins>"
        f"{run('«')}<w:r><w:tab/></w:r>{run('rief')}<w:r><w:br/></w:r>{run('er.')}</w:p>"
    )
    record = read_one(
        docx(changed, "<w:p/>", paragraph("Ja."), note=paragraph("Im Mai.")), "a.docx"
    )
    assert record.text == "»Es regnet!« rief\ner.\n\nJa.\n\nIm Mai."
    assert (record.meta, outline(record)) == ({"title": "Wetter"}, [("notes", 1, None)])


@pytest.mark.parametrize(
    "headings",
    [{"Regen": "a1", "Schnee": "Kap"}, {"Erstes Kapitel": "Fett", "Zweites Kapitel": "Fett"}],
)
def test_chapters_come_from_styles_or_else_from_their_words(headings):
    body = (paragraph(title, style) + paragraph("Es fiel.") for title, style in headings.items())
    record = read_one(docx(paragraph("Regen 1", "v1"), *body), "no-suffix")
    assert outline(record) == [("chapter", 1, title) for title in headings]
    assert record.sections[0].start_char == 0


def test_another_archive_is_refused():
    with pytest.raises(InputError, match=r"word/document\.xml is missing"):
        read_one(zipped({"a.txt": "Ja"}), "a.docx")
    workbook = {"_rels/.rels": relations(officeDocument="w.xml"), "w.xml": "<workbook/>"}
    with pytest.raises(InputError, match="Save a spreadsheet as CSV"):
        read_one(zipped(workbook), "a.xlsx")
