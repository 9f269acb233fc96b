from typing import NamedTuple

import pytest

from spacy_stwr.cli import main


class Ending(NamedTuple):
    status: int
    out: str
    errors: list[str]


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, in an empty working directory."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        out, errors = capsys.readouterr()
        return Ending(status, out, errors.splitlines())

    return run
