from datetime import date, datetime
from pathlib import Path

import pytest
from commands import SENTENCE, results, write
from files import sheet_rows, workbook
from talks import store, table, talk


def read(name):
    return sheet_rows(Path(name).read_bytes())


@pytest.mark.parametrize(
    "call",
    ["annotate --keep", "annotate --keep --to script", "stats", "cast", "network", "cues"],
)
def test_a_workbook_has_what_the_csv_has(cli, call):
    store("inn.jsonl", talk())
    for name in ("out.csv", "out.xlsx"):
        assert cli(*call.split(), "inn.jsonl", "-o", name) == (0, "", [])
    expected = table(Path("out.csv").read_text("utf-8"))
    assert expected
    for row, texts in zip(read("out.xlsx"), expected, strict=True):
        assert list(row) == list(texts)
        for value, text in zip(row.values(), texts.values(), strict=True):
            assert value == (float(text) if text[:1].isdigit() else text or None)


@pytest.mark.parametrize("command", ["stats", "cast", "network", "cues"])
def test_a_folder_gets_workbooks(cli, command):
    assert cli(command, store("inn.jsonl", talk()), "--to", "xlsx", "-o", "out/").status == 0
    assert results(Path("out")) == [f"inn.{command}.xlsx"]
    assert read(f"out/inn.{command}.xlsx")


def test_dates_and_numbers_outlive_a_stored_result(cli):
    rows = [["id", "text", "date", "rating", "note"], ["007", SENTENCE, date(2024, 1, 20), 1.234]]
    Path("texts.xlsx").write_bytes(workbook(rows))
    Path("meta.xlsx").write_bytes(workbook([["id", "year", "note"], ["007", 1852, "- gut"]]))
    assert cli("annotate", "texts.xlsx", "--metadata", "meta.xlsx", "-o", "a.jsonl").status == 0
    expected = {"date": datetime(2024, 1, 20), "rating": 1.234, "year": 1852, "note": "- gut"}
    meta = [part for name in expected for part in ("--meta", name)]
    for call in (["annotate", "--keep", *meta], ["stats", *meta]):
        assert cli(*call, "a.jsonl", "-o", "a.xlsx").status == 0
        assert read("a.xlsx")[0].items() >= (expected | {"document": "007"}).items()
    assert (
        cli("cast", "a.jsonl", "--group", "decade", "--group", "date", "-o", "a.xlsx").status == 0
    )
    assert read("a.xlsx")[0].items() >= {"decade": 1850, "date": datetime(2024, 1, 20)}.items()


def test_an_edited_cast_is_not_overwritten(cli):
    call = ("cast", store("inn.jsonl", talk()), "-o", "cast.xlsx")
    assert (cli(*call).status, cli(*call).status) == (0, 0)
    first, *_ = read("cast.xlsx")
    edited = workbook([list(first), list((first | {"name": "Änne"}).values())])
    Path("cast.xlsx").write_bytes(edited)
    for refused in (call, ("annotate", *call[1:])):
        assert "a cast that may have been edited" in cli(*refused).errors[0]
    assert Path("cast.xlsx").read_bytes() == edited
    assert "Änne" in cli("cast", "inn.jsonl", "--cast", "cast.xlsx").out
    assert cli(*call, "--force").status == 0


def test_a_workbook_of_notes_beside_the_texts_is_passed_over(cli):
    write(Path("shelf/bleib.txt"))
    Path("shelf/notes.xlsx").write_bytes(workbook([["id", "year"], ["bleib", 1852]]))
    status, out, (warning,) = cli("stats", "shelf")
    assert (status, len(table(out))) == (0, 1)
    assert "1 file is skipped (.xlsx)" in warning


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("to", "name"), [([], "table of stretches"), (["--to", "script"], "script")]
)
def test_our_own_tables_are_passed_over_or_else_read_with_a_warning(cli, to, name, suffix):
    ours = f"shelf/ours{suffix}"
    assert cli("annotate", write(Path("shelf/bleib.txt")), *to, "-o", ours).status == 0
    status, out, (warning,) = cli("stats", "shelf")
    assert (status, len(table(out))) == (0, 1)
    assert f"1 file is skipped ({suffix})" in warning
    (warning,) = cli("stats", ours).errors
    assert f"ours{suffix}: this looks like a {name} that spacy-stwr wrote" in warning
