import json

import pytest

from spacy_stwr.cli import explain, main

TEXT = "»Bleib doch!« rief der Alte. Sie fragte, ob der Zug schon fort sei."


@pytest.fixture
def story(tmp_path, shipped, monkeypatch):
    monkeypatch.setattr(explain, "load", lambda engine, **options: shipped(engine))
    (tmp_path / "story.txt").write_text(TEXT, "utf-8")
    return str(tmp_path / "story.txt")


def test_each_stretch_is_printed_with_its_reasons(story, capsys):
    assert main(["explain", story, "--top", "2"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 6
    assert lines[0].startswith("story:0  direct ") and lines[0].endswith("»Bleib doch!«")
    assert lines[1].startswith("  +0.") and " = " in lines[1]


def test_the_summary_has_a_line_of_json_for_each_type_found(story, capsys):
    assert main(["explain", story, "--summary", "--json", "--top", "3"]) == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(row["type"], row["stretches"]) for row in rows] == [("direct", 1), ("indirect", 1)]
    weights = [reason["weight"] for reason in rows[0]["reasons"]]
    assert weights == sorted(weights, reverse=True) and len(weights) == 3 and weights[-1] > 0


def test_a_bad_file_is_named_and_the_others_are_done(story, capsys):
    assert main(["explain", story + ".missing", story]) == 1
    printed = capsys.readouterr()
    assert "story.txt.missing" in printed.err
    assert "»Bleib doch!«" in printed.out
