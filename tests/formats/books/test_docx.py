import pytest
from books import docx, paragraph, relations, run
from files import marked, outline, read_one, zipped

from spacy_stwr.errors import InputError, StwrWarning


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
    with pytest.raises(InputError, match="not a Word document"):
        read_one(zipped(workbook), "a.docx")
    with pytest.raises(InputError, match="not an Excel workbook"):
        read_one(zipped(workbook), "a.xlsx")


def test_hidden_text_is_left_out_however_it_is_hidden():
    runs = [
        run("Er "),
        run("nie ", '<w:rStyle w:val="Weg"/>'),
        run("kam", '<w:rStyle w:val="Weg"/><w:vanish w:val="0"/>'),
        run(".", "<w:webHidden/>"),
    ]
    data = docx(f"<w:p>{''.join(runs)}</w:p>", paragraph("Streichen!", "Weg"), paragraph("Ja."))
    assert read_one(data, "a.docx").text == "Er kam.\n\nJa."


def test_titles_and_headings_are_noted():
    data = docx(paragraph("Wetter", "Titel"), paragraph("Regen", "a1"), paragraph("Es fiel."))
    assert marked(read_one(data, "a.docx"), "headings") == ["Wetter", "Regen"]


def test_much_text_in_boxes_gets_a_warning_and_nothing_else_an_error():
    box = f"<w:p><w:r><w:txbxContent>{paragraph('Es fiel. ' * 30)}</w:txbxContent></w:r></w:p>"
    with pytest.warns(StwrWarning, match="a.docx: 99% of the text is left out: text boxes"):
        assert read_one(docx(box, paragraph("Ja.")), "a.docx").text == "Ja."
    with pytest.raises(InputError, match=r"has no text\. These parts are left out: text boxes"):
        read_one(docx(box), "a.docx")
