"""What Windows and macOS do differently, imitated."""

import errno
import io
import sys
from pathlib import Path

import pytest
from commands import contents, write

from spacy_stwr.cli import main
from spacy_stwr.cli.batch.annotator import Annotator

FAULTS = Path(__file__).parents[1] / "faults"


@pytest.fixture
def annotated(monkeypatch):
    """The ids of the documents that reach the model."""
    ids = []
    monkeypatch.setattr(Annotator, "__call__", lambda _, own: ids.extend(r.id for r in own) or own)
    return ids


def test_redirected_output_is_utf8(monkeypatch):
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    assert main(["evaluate", str(FAULTS / "long-s-gold.jsonl"), "--errors"]) == 0
    assert main(["annotate", "ſüß.txt"]) == 1
    assert "»Ich ſehe dich!«" in sys.stdout.buffer.getvalue().decode()
    assert "ſüß.txt" in sys.stderr.buffer.getvalue().decode()


@pytest.mark.parametrize(
    "arguments", [["a\x1b[2J\x9b\x07.txt"], ["a.txt", "--to", "\x1b[2J"], ["a.txt", "--\x1b[2J"]]
)
def test_no_control_character_reaches_the_terminal_in_a_message(cli, arguments):
    message = "".join(cli("annotate", *arguments).errors)
    assert message.isprintable()
    assert r"\x1b[2J" in message


def protect(path, monkeypatch):
    path.chmod(0o444)


def open_in_excel(path, monkeypatch):
    """Windows refuses to open such a file for writing, though it is not write-protected."""
    really_open = Path.open

    def refuse(self, mode="r", *arguments, **options):
        if self.name == path.name and mode not in ("r", "rb"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return really_open(self, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", refuse)


@pytest.mark.parametrize(("block", "cause"), [(protect, "protected"), (open_in_excel, "Excel")])
@pytest.mark.parametrize(("output", "done"), [("out/b.csv", []), ("out", ["a"])])
def test_a_result_that_cannot_be_replaced_is_named_before_the_work(
    cli, annotated, monkeypatch, block, cause, output, done
):
    block(write(Path("out/b.csv"), "alt"), monkeypatch)
    inputs = [write(Path(name)) for name in ("a.txt", "b.txt")]
    status, _, (error,) = cli("annotate", *inputs, "--to", "csv", "-o", output)
    assert (status, annotated) == (1, done)
    assert error.startswith(f"error: {Path('out/b.csv')}: cannot be written")
    assert cause in error
    assert contents(Path("out"))["b.csv"] == b"alt"
