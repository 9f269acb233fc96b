import gc
from functools import partial
from pathlib import Path

import hazards
import pytest
from commands import contents, write, write_library

from spacy_stwr.cli.batch import annotator, processes, runner
from spacy_stwr.cli.batch.annotator import Annotator
from spacy_stwr.cli.batch.runner import Runner
from spacy_stwr.cli.batch.sources import find_sources
from spacy_stwr.cli.batch.tasks import File, ThisProcess
from spacy_stwr.cli.console import redirect_warnings
from spacy_stwr.errors import PipelineError
from spacy_stwr.formats import ReadOptions
from spacy_stwr.schema import Record


class Pretence(ThisProcess):
    """Claims two workers, and notes what they would be given."""

    def __init__(self):
        self.given = []

    def size(self):
        return 2

    def submit(self, task, report):
        self.given.append(task.name if isinstance(task.content, File) else len(task.content))
        return super().submit(task, report)


@pytest.fixture
def pool(monkeypatch):
    pool = Pretence()
    monkeypatch.setattr(runner, "Processes", lambda jobs: pool)
    return pool


def run(folder, finish, **settings):
    sources = find_sources([str(folder)])
    return Runner(Annotator("compact"), ReadOptions(), **settings).run(sources, finish)


def test_two_processes_write_the_same_bytes_as_one(cli):
    write(write_library(Path("in")) / "kaputt.xml", "<TEI>")
    alone = cli("annotate", "in", "-o", "one")
    assert cli("annotate", "in", "-o", "two", "--jobs", "2") == alone
    assert (alone.status, len(alone.errors), len(contents(Path("one")))) == (1, 1, 14)
    assert contents(Path("two")) == contents(Path("one"))


def test_one_file_of_many_records_is_shared_out(cli, pool):
    many = write_library(Path("in")) / "viele.jsonl"
    assert cli("annotate", many, "--jobs", "2") == cli("annotate", many)
    assert sum(pool.given) == 40
    assert len(pool.given) >= 6


def test_only_a_few_inputs_are_in_memory_at_once(tmp_path, pool):
    for number in range(60):
        write(tmp_path / f"{number:02}.txt", "Ein Merkmal.")
    for done, result in enumerate(run(tmp_path, list, jobs=2), 1):
        assert result.value[0].id == f"{done - 1:02}"
        assert len(pool.given) <= done + 2 * runner.TASKS_AHEAD
        if done == 40:
            alive = [o for o in gc.get_objects() if type(o) is Record and o.text == "Ein Merkmal."]
            assert len(alive) <= 2
    assert done == 60


def test_the_vocabulary_stops_growing(monkeypatch):
    annotate = Annotator("compact")
    first = annotate([Record("a", "»Bleib doch!« rief der Alte.")])
    strings = annotator._load("compact", (), True, None, None).vocab.strings
    monkeypatch.setattr(annotator, "MAX_VOCABULARY", 0)
    size = len(strings)
    rare = [Record("b", "»Zwetschgenknödelrezept!« rief die Oberhofmeisterswitwe.")]
    inside = annotate(rare)
    assert len(strings) == size
    assert annotate([Record("a", first[0].text)]) == first
    monkeypatch.undo()
    assert annotate(rare) == inside


def test_a_fault_in_one_input_spares_the_others(tmp_path, capsys):
    done = [r.value for r in run(write_library(tmp_path), partial(hazards.fail_at, " 7 Tage"))]
    assert len(done) == 12
    message = f"error: {tmp_path / 'text07.txt'}: failed unexpectedly: KeyError: ' 7 Tage'\n"
    assert capsys.readouterr().err == message


def test_a_worker_that_is_killed_costs_no_result(tmp_path, capsys):
    finish = partial(hazards.die_at, " 3 Tage", marker := tmp_path / "killed")
    done = [result.value for result in run(write_library(tmp_path / "in"), finish, jobs=2)]
    assert marker.exists()
    assert done[:12] == [[f"text{number:02}"] for number in range(12)]
    assert capsys.readouterr().err == ""


def test_the_warnings_of_workers_arrive_in_the_order_of_the_inputs(tmp_path):
    finish, messages = partial(hazards.warn_at, "1 Tage"), []
    with redirect_warnings(messages.append):
        assert len(list(run(write_library(tmp_path), finish, jobs=2))) == 13
    assert messages == ["text01: odd", "text11: odd"]


def test_an_input_that_kills_every_worker_fails_alone(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(processes, "ATTEMPTS", 2)
    finish = partial(hazards.die_at, " 3 Tage", None)
    assert len(list(run(write_library(tmp_path), finish, jobs=2))) == 12
    (error,) = capsys.readouterr().err.splitlines()
    assert "text03.txt: every worker that processed this input died" in error


def test_a_large_input_that_is_killed_for_its_memory_fails_alone(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(runner, "MAX_SAFE_BYTES", 100)
    write(tmp_path / "a.txt", "Riesig. " * 20)
    write(tmp_path / "b.txt")
    assert [r.value for r in run(tmp_path, partial(hazards.die_at, "Riesig", None))] == [["b"]]
    (error,) = capsys.readouterr().err.splitlines()
    assert (
        "a.txt: every worker that processed this input died, probably because it ran out of memory"
        in error
    )


def test_a_librarys_lack_of_memory_is_called_so(tmp_path, capsys):
    assert list(run(write(tmp_path / "a.txt"), hazards.exhaust_memory)) == []
    assert "a.txt: not enough memory." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("chosen", "jobs", "threads"), [("", 2, "4"), ("1", 2, "1"), ("64", 16, "1")]
)
def test_workers_share_the_cores(monkeypatch, chosen, jobs, threads):
    monkeypatch.setattr(processes, "count_cores", lambda: 8)
    monkeypatch.setenv("OMP_NUM_THREADS", chosen)
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    environment = processes.worker_environment(jobs)
    assert environment["OMP_NUM_THREADS"] == environment["OPENBLAS_NUM_THREADS"] == threads


def test_a_worker_with_other_weights_refuses():
    with pytest.raises(PipelineError, match="different weights for 'compact'"):
        Annotator("compact", fingerprint="0" * 64)([Record("a", "Text.")])
