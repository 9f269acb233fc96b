"""Ctrl-C at the moments when Python or a library would print a traceback."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from commands import PROGRAM, TIMEOUT, needs_posix, write

from spacy_stwr.cli.batch import processes
from spacy_stwr.cli.batch.annotator import Annotator, Stretches
from spacy_stwr.cli.batch.tasks import Task
from spacy_stwr.schema import Record

SCRIPT = "import sys; from spacy_stwr.cli import main; sys.exit(main())"


def interrupt_import(command, folder):
    """Run a program with a spaCy during whose import the user presses Ctrl-C."""
    write(folder / "spacy.py", "import signal; signal.raise_signal(signal.SIGINT)")
    return subprocess.run(
        command,
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(folder), *sys.path])},
        capture_output=True,
        timeout=TIMEOUT,
        # A shell has its background jobs ignore the signal.
        preexec_fn=None
        if os.name == "nt"
        else lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.mark.parametrize("is_script", [False, True])
def test_during_start_up(tmp_path, is_script):
    program = [sys.executable, write(tmp_path / "spacy-stwr", SCRIPT)] if is_script else PROGRAM
    ended = interrupt_import([*program, "annotate", "a.txt"], tmp_path)
    assert (ended.returncode, ended.stderr) == (130, b"")


def test_a_users_program_keeps_its_keyboard_interrupt(tmp_path):
    write(tmp_path / "own/__init__.py", "import spacy_stwr")
    ended = interrupt_import([sys.executable, "-m", "own.main", "spacy_stwr"], tmp_path)
    assert b"KeyboardInterrupt" in ended.stderr


def test_inside_a_library_that_makes_its_own_error_of_it(cli, monkeypatch):
    def load(self, records):
        try:
            raise KeyboardInterrupt
        except KeyboardInterrupt as interrupt:
            raise ImportError("initialization failed") from interrupt

    monkeypatch.setattr(Annotator, "__call__", load)
    assert cli("annotate", write(Path("a.txt"))) == (130, "", [])


@needs_posix
def test_in_a_worker_as_on_windows_where_it_reaches_them_all(capfd):
    pool = processes.Processes(1)
    task = Task("a", [Record("a", "Ja", [])], Annotator("compact", stretches=Stretches.KEPT), len)
    try:
        assert pool.submit(task, lambda share: None)() == 1
        (worker,) = pool._workers.values()
        worker.send_signal(signal.SIGINT)
        assert pool.submit(task, lambda share: None)() == 1
    finally:
        pool.close()
    assert capfd.readouterr().err == ""
