import io
import sys
from pathlib import Path

import pytest
from commands import results, write
from markup import from_markup
from talks import cells, store, table, talk

from spacy_stwr.formats import write_records
from spacy_stwr.schema import Section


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
        "With --by, use one of document."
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
        (["--plot", "a.gif"], "the name of a plot must end in"),
        (["--group", "jahr"], "no column 'jahr'"),
        (["--group", "a", "--by", "chapter"], "not both"),
        (["--group", "a", "--meta", "b"], "--meta cannot be combined with --group"),
        (["--group", "a", "-o", "out/"], "the totals are written as one table"),
        (["-o", "a.ods"], "stats writes CSV or XLSX"),
        (["--to", "csv", "-o", "a.xlsx"], "stats writes CSV."),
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


def test_level_1_leaves_out_what_is_nested(cli):
    store("a.jsonl", from_markup("[direct »Sag, [indirect er käme]!«] [indirect Sie sei da]."))
    counts = [cli("stats", "a.jsonl", *level).out for level in ([], ["--level", "1"])]
    assert [cells(out, "words", "indirect_words") for out in counts] == [[("6", "5")], [("6", "3")]]


@pytest.fixture
def shelf(cli):
    """Four texts of four words, of which 1, 3, 2 and 4 are direct."""
    for name, spoken, year in [
        ("a", 1, "1851"),
        ("b", 3, "1859"),
        ("c", 2, "um 1900"),
        ("d", 4, ""),
    ]:
        record = from_markup(f"[direct {'Ja ' * spoken}]{'nein ' * (4 - spoken)}", name)
        record.meta = {"year": year}
        store(f"in/{name}.jsonl", record)
    return "in"


def test_decades_get_their_shares_and_intervals(cli, shelf):
    status, out, errors = cli("stats", shelf, "--group", "decade", "--plot", "a.svg")
    assert cells(out, "decade", "documents", "direct_share", "direct_low", "direct_high") == [
        ("1850", "2", "0.5", "0.25", "0.75"),
        ("1900", "1", "0.5", "", ""),
        ("", "1", "1.0", "", ""),
    ]
    assert errors == [
        "warning: 'decade' is unknown for 'd'. "
        "These documents are counted in a group with an empty name."
    ]
    assert (status, Path("a.svg").is_file()) == (0, True)


def test_a_table_is_joined_and_what_does_not_fit_is_reported(cli, shelf):
    write(Path("in/m.csv"), "Sigle;Verlag;words\na;Cotta;1\nb;Reclam;2\nc;Cotta;3\nx;Cotta;4")
    arguments = ["--metadata", "in/m.csv", "--meta", "verlag", "--meta", "year", "--meta", "words"]
    status, out, errors = cli("stats", shelf, *arguments)
    assert cells(out, "verlag", "year", "words", "meta_words")[::3] == [
        ("Cotta", "1851", "4", "1"),
        ("", "", "4", ""),
    ]
    assert (status, errors) == (
        0,
        [
            f"warning: {Path('in/m.csv')}: there is no row for 'd'.",
            f"warning: {Path('in/m.csv')}: no document matches the row of 'x'.",
        ],
    )


def test_a_wrong_column_is_refused_before_the_work(cli, shelf, monkeypatch):
    monkeypatch.delattr("spacy_stwr.cli.batch.runner.Runner.run")
    write(Path("m.csv"), "id,Verlag\na,Cotta")
    assert cli("stats", shelf, "--metadata", "m.csv", "--group", "Ort") == (
        2,
        "",
        ["error: The metadata has no column 'Ort'. The columns are id, Verlag, year."],
    )


def test_a_wrong_column_is_refused_in_standard_input_too(cli, monkeypatch):
    data = Path(store("a.jsonl", talk(year="1850"))).read_bytes()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    status, _, errors = cli("stats", "-", "--group", "Ort", "-o", "a.csv")
    assert (status, Path("a.csv").exists()) == (2, False)
    assert errors[-1].endswith("The columns are year.")


def test_a_terminal_gets_the_groups_with_their_intervals(cli, shelf, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "25.0–75.0" in cli("stats", shelf, "--group", "year:decade").out
