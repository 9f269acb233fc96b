import io
import zipfile
from datetime import date, datetime

import openpyxl
import pytest
from files import read_all, read_one, sheet_rows, workbook, zipped
from openpyxl.utils.escape import unescape
from talks import talk

from spacy_stwr.errors import InputError, OutputError, StwrWarning
from spacy_stwr.formats import find_files, write_stream, write_table
from spacy_stwr.formats.protection import check_replaceable, note_cast_table
from spacy_stwr.formats.tables import workbook_reader, workbook_writer
from spacy_stwr.formats.tables.cast_file import read_cast_file
from spacy_stwr.formats.tables.csv_writer import stretch_rows
from spacy_stwr.formats.tables.metadata import Metadata

TEXT = "»Bleib doch!« rief der Alte."


def table_of(*values, meta=()):
    rows = ({"a": value} for value in values)
    write_table(["a"], rows, stream := io.BytesIO(), as_workbook=True, meta=meta)
    return stream.getvalue()


def cells_of(data):
    return [row[0] for row in openpyxl.load_workbook(io.BytesIO(data)).active.iter_rows(min_row=2)]


def test_numbers_and_dates_are_read_as_such():
    header = ["ID", " Text", "date", "time", "year", "rating", "code"]
    row = [7.0, TEXT, date(2024, 1, 20), datetime(2024, 1, 20, 9, 30), 1852, 0.1 + 0.2, "007"]
    record = read_one(workbook([["Meine Texte"], [], header, row]), "a.xlsx")
    assert (record.id, record.text) == ("7", TEXT)
    assert list(record.meta.values()) == ["2024-01-20", "2024-01-20 09:30:00", 1852, 0.3, "007"]


def test_a_cell_is_read_as_it_shows():
    def change(sheet):
        sheet["A2"].number_format = "000"
        sheet.merge_cells("C2:C3")

    rows = [["id", "text", "paper"], [7, "Eins_x000D_\nzwei", "Kurier"], [8, 1852], [9, TEXT]]
    assert [
        (r.id, r.text, r.meta["paper"]) for r in read_all(workbook(rows, change), "a.xlsx")
    ] == [
        ("007", "Eins\r\nzwei", "Kurier"),
        ("8", "1852", "Kurier"),
        ("9", TEXT, ""),
    ]


def test_a_formula_is_read_by_its_result():
    import xlsxwriter

    with xlsxwriter.Workbook(stream := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["text", "year"])
        sheet.write(1, 0, TEXT)
        sheet.write_formula(1, 1, "=1850+2", None, 1852)
    assert read_one(stream.getvalue(), "a.xlsx").meta == {"year": 1852}


@pytest.mark.parametrize(("value", "cause"), [("#NAME?", "error #NAME"), ("=A2", "a formula")])
def test_a_cell_without_a_value_is_named(value, cause):
    with pytest.warns(StwrWarning, match=f"a.xlsx: cell A3 is read as empty, .*{cause}"):
        assert read_one(workbook([["text"], [TEXT], [value]]), "a.xlsx").text == TEXT


def test_only_the_first_visible_sheet_is_read():
    def change(sheet):
        sheet.parent.create_sheet("Listen", 0).sheet_state = "hidden"
        sheet.parent.create_sheet("Leer")
        sheet.parent.create_sheet("1900").append(["text"])
        sheet.parent.active = sheet

    with pytest.warns(StwrWarning, match=r"only the first sheet is read.* skipped: '1900'\.$"):
        assert read_one(workbook([["text"], [TEXT]], change), "a.xlsx").text == TEXT


@pytest.mark.parametrize("name", ["stdin", "a.csv", "a.xlsm"])
def test_a_workbook_is_known_by_its_content(name):
    assert read_one(workbook([["text"], [TEXT]]), name).text == TEXT


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"id,text\n1,Hallo", "not an Excel workbook"),
        (workbook([["text"], [TEXT]])[:-200], "not an Excel workbook"),
        (workbook([]), "the first sheet, 'Sheet', is empty"),
        (workbook([["Inhalt", 1852]]), "no column is named 'text'.*'Inhalt', '1852'"),
        (zipped({"mimetype": ""}), "not an Excel workbook"),
    ],
    ids=["csv", "cut", "empty", "column", "zip"],
)
def test_a_bad_workbook_is_refused(data, cause):
    with pytest.raises(InputError, match=f"^a.xlsx: .*{cause}"):
        read_all(data, "a.xlsx")


def test_an_opendocument_file_is_named_as_one():
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
    with pytest.raises(InputError, match="an OpenDocument file"):
        read_all(stream.getvalue(), "a.ods")


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(workbook_reader, "MAX_UNPACKED_BYTES", 30_000)
    with pytest.raises(InputError, match="unpacks to more than"):
        read_all(workbook([["text"], ["a" * 30_000]]), "a.xlsx")


def test_a_folder_yields_only_workbooks_of_texts(tmp_path):
    (tmp_path / "texts.xlsx").write_bytes(workbook([["text"], [TEXT]]))
    (tmp_path / "notes.xlsx").write_bytes(workbook([["id", "Inhalt"], ["a", TEXT]]))
    (tmp_path / "damaged.xlsx").write_bytes(b"PK")
    assert [path.stem for path in find_files(tmp_path)] == ["damaged", "texts"]
    assert [path.stem for path in find_files(tmp_path, None, "inhalt")] == ["damaged", "notes"]


def test_a_cast_and_metadata_may_be_workbooks(tmp_path):
    (path := tmp_path / "a.xlsx").write_bytes(
        workbook([["Figuren"], ["Name", "Names", "Gender"], ["Anna Berg", "Anna\nÄnne", "w"]])
    )
    ((anna, _),) = read_cast_file(path).characters(talk())
    assert (anna.name, anna.names, anna.gender) == ("Anna Berg", ["Anna", "Änne"], "female")
    path.write_bytes(
        workbook([["Nr", "date", "rating", "sales"], [17, date(1905, 5, 1), 1.234, 0]])
    )
    assert Metadata(path).join("17", meta := {})
    assert meta == {"Nr": 17, "date": "1905-05-01", "rating": 1.234, "sales": 0}


def test_the_rows_are_those_of_the_csv():
    write_stream([talk()], stream := io.BytesIO(), "xlsx")
    assert sheet_rows(stream.getvalue()) == list(stretch_rows(talk()))


def test_text_stays_text():
    texts = ["=1+1", "- Nein", "@a", "{=A1}", "1852", "2024-01-20", "#N/A", "http://a.example"]
    texts += ["<r><t>a</t></r>", " a ", "a\x0c\x1b\x00b", "\uffff"]
    cells = cells_of(table_of(*texts))
    assert [unescape(cell.value) for cell in cells] == texts
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


def test_metadata_that_spells_a_number_or_a_date_becomes_one():
    typed = {"1852": 1852, "2024-01-20": datetime(2024, 1, 20), 1.234: 1.234, True: True}
    typed["2024-01-20T09:30"] = datetime(2024, 1, 20, 9, 30)
    texts = ["007", "1.234", "1852-03-04", "2024-13-01", "1234567890123456", "=1"]
    cells = cells_of(table_of(*typed, *texts, 10**16 + 1, meta=["a"]))
    assert [cell.value for cell in cells] == [*typed.values(), *texts, "10000000000000001"]


def test_a_cell_is_cut_at_excels_limit_with_a_warning():
    with pytest.warns(StwrWarning, match="'a' in row 3 is cut .* 32,767 .*, as well as 1 more"):
        cells = cells_of(table_of("a" * 32_767, "a" * 32_768, "𝔄" * 20_000))
    assert [cell.value for cell in cells] == ["a" * 32_767, "a" * 32_766 + "…", "𝔄" * 16_383 + "…"]


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(workbook_writer, "MAX_ROWS", 3)
    assert len(cells_of(table_of(1, 2))) == 2
    with pytest.raises(OutputError, match="at most 2 rows below its header"):
        table_of(1, 2, 3)


def test_a_workbook_with_a_persons_work_is_protected(tmp_path):
    (path := tmp_path / "a.xlsx").write_bytes(workbook([["name", "names"], ["Anna", "Anna"]]))
    note_cast_table(path)
    check_replaceable(path)
    path.write_bytes(workbook([["name", "names"], ["Anna Berg", "Anna"]]))
    with pytest.raises(OutputError, match="a cast that may have been edited"):
        check_replaceable(path)
    path.write_bytes(workbook([["words"], [1]], lambda sheet: sheet.parent.create_sheet("Pivot")))
    with pytest.raises(OutputError, match="the sheet 'Pivot'"):
        check_replaceable(path)
