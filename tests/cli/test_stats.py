import csv
import sys
from pathlib import Path

import pytest
from commands import results, write
from markup import from_markup

from spacy_stwr.formats import write_records
from spacy_stwr.schema import Section


def table(text):
    return list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))


@pytest.fixture
def book(tmp_path):
    record = from_markup(
        "Er bat, [indirect sie möge bleiben].\n\n[direct »Nein!«] rief sie laut.", "buch"
    )
    record.sections = [Section(0, 25, "chapter", 1, "=Anfang"), Section(27, 49, "chapter")]
    write_records([record], tmp_path / "buch.jsonl")
    return "buch.jsonl"


def test_plain_text_is_annotated_first(cli):
    (row,) = table(cli("stats", write(Path("bleib.txt"))).out)
    assert (row["document"], row["words"]) == ("bleib", "5")
    assert (row["direct_words"], row["direct_share"], row["speech_share"]) == ("2", "0.4", "0.4")


def test_stretches_in_the_input_are_counted_by_section(cli, book):
    assert cli("stats", book, "--by", "chapter", "-o", "a.csv") == (0, "", [])
    rows = table(Path("a.csv").read_text("utf-8"))
    assert [(r["section"], r["words"], r["indirect_share"], r["any_words"]) for r in rows] == [
        ("'=Anfang", "5", "0.6", "3"),
        ("chapter 2", "4", "0.0", "1"),
    ]


def test_a_text_without_such_sections_is_named_and_the_others_are_counted(cli, book):
    status, out, errors = cli("stats", write(Path("kurz.txt")), book, "--by", "chapter")
    assert (status, len(table(out))) == (1, 2)
    assert errors == [
        "error: kurz.txt: 'kurz' has no section of the kind 'chapter'. "
        "It can be counted by document."
    ]


def test_a_folder_gets_a_table_for_each_input(cli, book):
    assert cli("stats", book, write(Path("a.txt")), "-o", "out").status == 0
    assert results(Path("out")) == ["a.stats.csv", "buch.stats.csv"]


def test_a_terminal_gets_percentages(cli, book, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setenv("TERM", "dumb")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    last = cli("stats", book).out.splitlines()[-1]
    assert last.split() == ["buch", "9", "11.1", "33.3", "0.0", "0.0", "44.4"]


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")]
)
def test_plots_are_the_same_each_time(cli, book, suffix, start):
    for name in "ab":
        assert cli("stats", book, "--plot", f"{name}.{suffix}").status == 0
    assert Path(f"a.{suffix}").read_bytes().startswith(start)
    assert Path(f"a.{suffix}").read_bytes() == Path(f"b.{suffix}").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--plot", "a.gif"], "a plot needs one of the suffixes"),
        (["-o", "a.xlsx"], "stats writes CSV"),
        (["texte.csv", "-o", "texte.csv"], "is an input"),
    ],
)
def test_wrong_calls(cli, book, arguments, message):
    write(Path("texte.csv"), "text\nJa.")
    status, _, (error,) = cli("stats", book, *arguments)
    assert status == 2
    assert message in error


def test_nothing_is_written_if_every_input_fails(cli, tmp_path):
    assert cli("stats", "fehlt.txt", "-o", "a.csv", "--plot", "a.png").status == 1
    assert results(tmp_path) == []
