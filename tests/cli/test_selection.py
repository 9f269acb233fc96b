"""The options of `annotate` that choose stretches, add columns and decide on characters."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from commands import read_jsonl, results, write
from talks import cells, store, table, talk

from spacy_stwr.schema import DEFAULT_LAYERS


@pytest.fixture
def keep(cli):
    store("a.jsonl", talk(year="1850"))
    return lambda *arguments: cli("annotate", "a.jsonl", "--keep", *arguments)


@pytest.mark.parametrize("name", ["Anna Berg", "anna", "ANNA", "Fräulein"])
def test_a_characters_speech(keep, name):
    out = keep("--to", "direct", "--character", name).out
    assert out == "»Guten Tag«\n»ist noch ein Zimmer frei?«\n»Schade«\n"


def test_what_another_quotes_is_not_a_characters_speech_unless_asked_for(keep):
    assert keep("--to", "direct", "--character", "Paul").out == ""
    assert keep("--to", "direct", "--character", "Paul", "--level", "2").out == "›Nein!‹\n"


@pytest.mark.parametrize("output", ["a.csv", "out/"])
def test_an_unknown_name_lists_the_cast_and_writes_nothing(keep, tmp_path, output):
    assert keep("--character", "Wirt", "--character", "Effi", "-o", output) == (
        2,
        "",
        ["error: No character is called 'Effi'. The cast is 'Anna Berg', 'Wirt', 'Paul'."],
    )
    assert results(tmp_path) == ["a.jsonl"]


def test_a_name_need_not_be_in_every_document(cli):
    inputs = [
        store("a.jsonl", replace(talk("a"), stretches=[], cast=[])),
        store("b.jsonl", talk("b")),
    ]
    out = cli("annotate", *inputs, "--keep", "--character", "Wirt", "--to", "jsonl").out
    assert [len(json.loads(line)["spans"]) for line in out.splitlines()] == [0, 1]


def test_a_chosen_stretch_keeps_its_level(keep):
    assert cells(keep("--level", "2", "--to", "csv").out, "text", "level") == [("›Nein!‹", "2")]
    assert json.loads(keep("--level", "2", "--to", "jsonl").out)["spans"][0]["level"] == 2


def test_types_that_were_left_out_are_unknown_and_not_absent(keep, cli):
    assert keep("--type", "indirect", "-o", "b.jsonl").status == 0
    assert cells(cli("stats", "b.jsonl").out, "direct_words", "indirect_words") == [("", "4")]


def test_a_concordance_with_metadata(keep):
    write(Path("m.csv"), "id,gender\ninn,F")
    columns = ["--context", "3", "--metadata", "m.csv", "--meta", "year", "--meta", "gender"]
    (row,) = table(keep("--type", "indirect", *columns).out)
    assert list(row.items())[-5:] == [
        ("gender", "female"),
        ("before", "Wirt. Anna fragte,"),
        ("after", ". »Schade«, rief Anna"),
        ("year", "1850"),
        ("meta_gender", "F"),
    ]


def test_a_tables_cells_become_metadata(keep):
    write(Path("m.csv"), "Sigle,Year,Ort\ninn,1849,Berlin")
    assert keep("--metadata", "m.csv", "-o", "out/") == (0, "", [])
    meta = read_jsonl(Path("out/a.jsonl"))[0]["meta"]
    assert meta == {"year": "1849", "Sigle": "inn", "Ort": "Berlin"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--type", "erlebt"], "Use one of direct, indirect"),
        (["--context", "5", "-o", "a.html"], "work only with csv"),
        (["--meta", "Jahr"], "The columns are year."),
        (["--no-characters", "--character", "Anna"], "need characters"),
    ],
)
def test_wrong_calls(keep, arguments, message):
    status, out, (error,) = keep(*arguments)
    assert (status, out) == (2, "")
    assert message in error


def test_characters_are_found_by_default_but_not_for_kept_stretches(cli):
    def characters(*arguments):
        return cells(cli("annotate", *arguments, "--to", "csv").out, "character")

    write(Path("a.txt"), "»Komm!« rief Anna.")
    write(Path("cast.csv"), "name,names\nFrau Berg,Anna")
    assert cli("annotate", "a.txt", "--no-characters", "-o", "a.jsonl").status == 0
    (stored,) = read_jsonl(Path("a.jsonl"))
    assert "cast" not in stored
    assert set(stored.get("annotated", ())) <= set(DEFAULT_LAYERS)
    assert characters("a.txt") == characters("a.jsonl", "--keep", "--characters") == [("Anna",)]
    assert characters("a.jsonl", "--keep") == [("",)]
    assert characters("a.jsonl", "--keep", "--cast", "cast.csv") == [("Frau Berg",)]
