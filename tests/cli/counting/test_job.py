"""What holds for all commands that count."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from commands import write
from lxml import etree
from project import ROOT
from talks import ANNA, PAUL, WIRT, store, talk

ESCAPE = "\x1b[31m\x9b\x07\u202e"


@pytest.fixture
def escapes(cli):
    """A result with control characters in its id, title, chapter, metadata, names and text."""
    record = talk(f"a{ESCAPE}", title=f"漢字{ESCAPE}", paper=ESCAPE)
    record.cast = [replace(ANNA, name=f"Anna{ESCAPE}"), WIRT, PAUL]
    record.sections[0].title = ESCAPE
    record.text = record.text.replace("Guten", "\x1b[31m")
    return store("a.jsonl", record)


@pytest.mark.parametrize(
    "call",
    [
        "stats --meta paper --plot a.svg",
        "stats --by chapter --plot a.svg",
        "stats --group paper --plot a.svg",
        "cast --plot a.svg",
        "cast --by chapter --plot a.svg",
        "cast --group paper --plot a.svg",
        "network --plot a.svg",
        "network --to gexf",
        "cues --group character --group paper",
        *(f"annotate --keep --to {to}" for to in ("text", "csv", "tsv", "jsonl", "direct", "html")),
    ],
)
def test_no_control_character_reaches_a_terminal_or_a_plot(cli, escapes, call, monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr(sys.stdout.buffer, "isatty", lambda: True)
    status, out, errors = cli(*call.split(), escapes)
    plot = etree.tostring(etree.parse("a.svg"), encoding=str) if "--plot" in call else ""
    assert (status, bool(out)) == (0, True)
    assert not set(ESCAPE.replace("[31m", "")) & set(out + plot + "".join(errors))
    assert errors in ([], ["warning: a.svg: the font lacks a letter that is used in a label."])


def test_the_file_with_an_escape_in_its_title(cli):
    shutil.copy(ROOT / "tests/faults/escape-in-title.jsonl", "a.jsonl")
    assert cli("stats", "a.jsonl", "--plot", "a.svg").status == 0
    assert "漢字 \ufffd[31mROT" in etree.tostring(etree.parse("a.svg"), encoding=str)


@pytest.mark.parametrize("call", ["stats --group x", "cast --group name", "cues", "network"])
def test_workers_give_the_same_table(cli, call):
    store("in/many.jsonl", *(talk(str(number)) for number in range(9)))
    store("in/one.jsonl", talk("9"))
    write(Path("m.csv"), "id,x\n" + "".join(f"{number},{number % 2}\n" for number in range(10)))
    arguments = [*call.split(), "in", *["--metadata", "m.csv"] * (call != "network")]
    alone = cli(*arguments)
    assert (alone.status, alone.errors) == (0, [])
    assert cli(*arguments, "--jobs", "2") == alone


@pytest.mark.parametrize("option", ["-o a.csv", "--plot a.svg"])
def test_a_protected_result_is_named_before_the_work(cli, option):
    write(Path(option.split()[1])).chmod(0o444)
    status, _, (error,) = cli("cast", "fehlt.txt", *option.split())
    assert status == 1
    assert "write-protected" in error
