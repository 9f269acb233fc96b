import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from commands import PROGRAM, contents, needs_posix, read_jsonl, results, wait_until, write

from spacy_stwr.engines.storage import CARD, find_weights


@pytest.fixture
def resume(cli):
    """Annotates two texts, and then resumes: the function returns the results that were redone."""
    write(Path("in/a.txt"))
    write(Path("in/b.txt"))
    assert cli("annotate", "in", "-o", "out").status == 0

    def run(*arguments):
        for path in Path("out").iterdir():
            os.utime(path, (0, 0))
        assert cli("annotate", "in", "-o", "out", "--resume", *arguments).status == 0
        return [name for name in results(Path("out")) if Path("out", name).stat().st_mtime]

    return run


def test_nothing_is_redone_without_a_reason(resume):
    Path("in/a.txt").touch()
    assert resume() == []
    assert resume("--jobs", "2") == []


def test_a_changed_or_new_input_is_done(resume):
    write(Path("in/b.txt"), "Es regnete.")
    write(Path("in/c.txt"))
    assert resume() == ["b.jsonl", "c.jsonl"]
    assert read_jsonl(Path("out/b.jsonl"))[0]["text"] == "Es regnete."
    assert resume() == []


def test_a_missing_or_damaged_result_is_redone(resume):
    Path("out/a.jsonl").unlink()
    write(Path("out/b.jsonl"), "{")
    assert resume() == ["a.jsonl", "b.jsonl"]


@pytest.mark.parametrize(
    "setting",
    [
        ["--threshold", "direct=0.91"],
        ["--encoding", "latin-1"],
        ["--no-characters"],
        ["--type", "direct"],
        ["--level", "1"],
    ],
)
def test_other_settings_redo_everything(resume, setting):
    assert resume(*setting) == ["a.jsonl", "b.jsonl"]
    assert resume(*setting) == []


@pytest.mark.parametrize(("option", "table"), [("--cast", "name\n"), ("--metadata", "id,x\na,")])
def test_a_changed_table_redoes_everything(resume, option, table):
    write(Path("t.csv"), table + "Alte")
    assert resume(option, "t.csv") == ["a.jsonl", "b.jsonl"]
    assert resume(option, "t.csv") == []
    write(Path("t.csv"), table + "Alter")
    assert resume(option, "t.csv") == ["a.jsonl", "b.jsonl"]


def test_other_columns_redo_everything(resume):
    assert resume("--context", "2") == resume("--context", "3") == ["a.csv", "b.csv"]
    assert resume("--context", "3") == []


def test_weights_count_by_their_content_and_not_by_their_path(resume):
    shutil.copytree(find_weights("compact"), "weights")
    assert resume("--engine", "weights") == []
    card = Path("weights", CARD)
    write(card, json.dumps(json.loads(card.read_bytes()) | {"steps": -1}))
    assert resume("--engine", "weights") == ["a.jsonl", "b.jsonl"]


def test_a_journal_that_was_cut_short_and_a_draft_that_was_left(resume):
    journal = Path("out/.stwr-journal")
    journal.write_bytes(journal.read_bytes()[:-20])
    write(Path("out/.stwr-0123456789abcdef.tmp"))
    assert resume() == ["b.jsonl"]
    assert results(Path("out")) == ["a.jsonl", "b.jsonl"]
    assert resume() == []


@needs_posix
def test_resume_finishes_a_run_that_was_killed(cli):
    inputs, journal = ["a.txt", "b.txt", "c.txt", "d.txt"], Path("out/.stwr-journal")
    for name in ("a.txt", "b.txt", "d.txt"):
        write(Path(name))
    os.mkfifo("c.txt")  # The run cannot get past this input.
    with subprocess.Popen([*PROGRAM, "annotate", *inputs, "-o", "out"]) as process:
        try:
            wait_until(lambda: journal.exists() and journal.read_bytes().count(b"\n") == 2)
        finally:
            process.kill()
    Path("c.txt").unlink()
    write(Path("c.txt"))
    ending = cli("annotate", *inputs, "-o", "out", "--resume")
    assert ending == (0, "", ["2 of 4 results are up to date."])
    assert cli("annotate", *inputs, "-o", "whole").status == 0
    assert contents(Path("out")) == contents(Path("whole"))
