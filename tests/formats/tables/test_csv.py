import csv
import io

import pytest
from files import read_all, read_one, written
from markup import from_markup

from spacy_stwr.errors import InputError, StwrWarning
from spacy_stwr.schema import Section

TEXT = 'Er rief: "Halt; nein, weiter!"\nSie ging.'


def table(delimiter):
    stream = io.StringIO()
    rows = [["ID", "Inhalt", "Jahr"], ["a7", TEXT, "1890"], ["", "Schön.", ""], ["Summe", "", "1"]]
    csv.writer(stream, delimiter=delimiter).writerows(rows)
    return stream.getvalue()


def rows_of(record):
    return list(csv.DictReader(io.StringIO(written([record], "csv").decode("utf-8-sig"))))


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("above", ["", "sep={0}\r\n", "Artikel, 1890{0}{0}\r\n{0}{0}\r\n"])
def test_each_row_is_a_document_with_its_metadata(delimiter, above):
    data = (above.format(delimiter) + table(delimiter) + "\r\n").encode("cp1252")
    found = [(r.id, r.text, r.meta) for r in read_all(data, "blatt.csv", text_column="inhalt")]
    assert found == [("a7", TEXT, {"Jahr": "1890"}), ("blatt-2", "Schön.", {"Jahr": ""})]


def test_a_single_column_may_hold_commas():
    assert read_one("Text\nJa, sagte er.\n", "a.csv").text == "Ja, sagte er."


def test_tab_separated_texts_need_no_quoting():
    assert read_one('id\ttext\n1\t"Ja", sagte er.\n', "a.tsv").text == '"Ja", sagte er.'


def test_a_cell_may_hold_a_novel():
    assert len(read_one("id,text\n1," + "Er kam. " * 50_000, "a.csv").text) == 400_000


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Nr;Inhalt\n1;Ja", "no column is named 'text'; .*'Nr', 'Inhalt'.*--text-column"),
        ("id,text\n1,Ja\n2,Ja, gut", "line 3: the row has 3 cells, but the header has 2"),
        ('id,text\n1,"Ja\n2,Nein', "line 2: a cell's quotation marks do not match"),
        ("text,Text\nJa,Nein", "line 1: two columns are named 'text'"),
        ("id,text\n", "contains no documents"),
    ],
)
def test_an_unclear_table_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        read_all(content, "a.csv")


def test_output_has_a_row_for_each_stretch():
    record = from_markup("[direct »Sag, [indirect er käme]!«] riefen Max und Ida.")
    record.sections = [Section(0, 36, "part"), Section(0, 6, "chapter", 2, "Eins")]
    outer = record.stretches[0]
    outer.medium, outer.score, outer.utterance, outer.nonfactual = "speech", 0.9, 1, False
    outer.frames, outer.cues, outer.speakers = [(16, 35)], [(16, 22)], [(23, 26), (31, 34)]
    assert written([record], "csv").decode().split("\r\n") == [
        "\ufeffdocument,section,utterance,type,medium,level,score,nonfactual,"
        "start_char,end_char,text,frame,cue,speaker,character,character_score,addressee,gender",
        'example,Eins,1,direct,speech,1,0.9,False,0,15,"»Sag, er käme!«",'
        "riefen Max und Ida.,riefen,Max | Ida,,,,",
        "example,part 1,,indirect,,2,,,6,13,er käme,,,,,,,",
        "",
    ]


@pytest.mark.parametrize("text", ["- Nein!", "=1+1", "+ Ja", "@Ida", "\t=1"])
def test_no_cell_becomes_a_formula(text):
    assert rows_of(from_markup(f"[direct {text}]"))[0]["text"] == "'" + text


def test_a_cell_is_cut_to_what_excel_holds():
    (row,) = rows_of(from_markup(f"[direct {'a' * 40_000}]"))
    assert (len(row["text"]), row["text"][-1], row["end_char"]) == (32_767, "…", "40000")


@pytest.mark.parametrize("delimiter", ",;")
def test_a_mark_that_swallows_rows_gets_a_warning_with_its_line(delimiter):
    content = 'id|text\n0|Ja\n1|"Komm her!\n2|Sie ging, allein.\n3|Bleib!"\n'
    with pytest.warns(StwrWarning, match="a.csv, line 3: .* lines that look like separate rows"):
        assert len(read_all(content.replace("|", delimiter), "a.csv")) == 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_cell_of_several_lines_is_no_cause_for_a_warning(delimiter):
    text = "Er kam, sie ging.\nJa, gut; so sei es.\n\nEnde, aus."
    assert read_one(f'id{delimiter}text\n1{delimiter}"{text}"\n', "a.csv").text == text


@pytest.mark.parametrize("delimiter", [b",", b";"])
def test_our_own_table_of_stretches_gets_a_warning_that_names_review(delimiter):
    data = written([from_markup("[direct »Ja!«] rief er.")], "csv").replace(b",", delimiter)
    with pytest.warns(StwrWarning, match="a.csv: .*edits .* are ignored.*spacy-stwr review"):
        assert read_one(data, "a.csv").text == "»Ja!«"
