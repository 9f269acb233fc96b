from pathlib import Path

import pytest
from commands import read_jsonl
from talks import cells, store, talk

import spacy_stwr


@pytest.fixture
def inn(cli):
    """Anna's question and her last word are thoughts."""
    record = talk()
    for stretch in record.stretches[-2:]:
        stretch.medium = "thought"
    record.checked = [(0, len(record.text))]
    return store("inn.jsonl", record)


THOUGHT = ("--medium", "thought")


def test_annotate_writes_only_that_medium_and_notes_the_filter(cli, inn):
    assert cli("annotate", inn, "--keep", *THOUGHT, "-o", "out.jsonl").status == 0
    (record,) = read_jsonl(Path("out.jsonl"))
    assert [span["type"] for span in record["spans"]] == ["indirect", "direct"]
    assert (record["provenance"]["selection"], record.get("checked")) == ("--medium thought", None)
    both = cli("annotate", inn, "--keep", "--to", "csv", *THOUGHT, "--medium", "speech").out
    assert len(cells(both, "medium")) == 6


def test_the_counts_have_only_that_medium(cli, inn, nlp):
    types = ("--type", "direct", "--type", "indirect")
    _, out, errors = cli("cast", inn, *THOUGHT, *types)
    assert (cells(out, "id", "words", "share")[:2], errors) == (
        [("anna", "5", "1.0"), ("wirt", "0", "0.0")],
        [],
    )
    assert cells(cli("cast", inn, *THOUGHT, *types, "--group", "gender").out, "words") == [("5",)]
    assert cells(cli("network", inn, *THOUGHT, *types).out, "Source", "Words") == [
        ("Anna Berg", "5")
    ]
    assert cells(cli("cues", inn, *THOUGHT).out, "lemma") == [("ausrufen",), ("fragen",)]
    (doc,) = spacy_stwr.read(inn, nlp)
    assert list(spacy_stwr.network(doc, media="thought").edges(data="words")) == [
        ("anna", "wirt", 1)
    ]


def test_a_count_of_thought_says_that_it_is_only_direct(cli, inn):
    _, out, (note,) = cli("cast", inn, *THOUGHT)
    assert cells(out, "id", "words")[0] == ("anna", "1")
    assert "Only direct stretches are counted" in note


@pytest.mark.parametrize("call", ["annotate --keep", "cast", "network", "cues"])
def test_a_wrong_or_missing_medium_is_an_error(cli, call):
    record = talk()
    for stretch in record.stretches:
        stretch.medium = None
    call = (*call.split(), store("inn.jsonl", record), "--medium")
    assert cli(*call, "song") == (
        2,
        "",
        ["error: Unknown medium 'song'. Use one of speech, thought, writing."],
    )
    status, _, (error,) = cli(*call, "speech")
    assert (status, "'inn' has no medium to filter by" in error) == (1, True)
