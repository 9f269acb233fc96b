"""project.yml on Windows, by imitation: there, weasel leaves the quotes in the arguments."""

import shutil

import pytest
from project import ROOT
from weasel.util import commands, load_project_config

from spacy_stwr.cli import main
from spacy_stwr.cli.training.quoting import unquote


def test_every_command_has_the_same_arguments_as_elsewhere(monkeypatch):
    folder = "C:/Meine Texte/neu"
    project = load_project_config(ROOT, overrides={"vars.corpus_source": folder})
    lines = [line for command in project["commands"] for line in command["script"]]
    monkeypatch.setattr(commands, "is_windows", False)
    expected = list(map(commands.split_command, lines))
    monkeypatch.setattr(commands, "is_windows", True)
    for call, wanted in zip(map(commands.split_command, lines), expected, strict=True):
        assert (list(map(unquote, call)) if call[2] == "spacy_stwr" else call) == wanted
    assert any(folder in call for call in expected)


def test_the_program_takes_the_quotes_off(tmp_path, monkeypatch):
    monkeypatch.setattr(commands, "is_windows", True)
    source = shutil.copytree(ROOT / "corpus/sample", tmp_path / "my corpus")
    line = f"convert '{source}/split.tsv' '{source}' '{tmp_path}/my gold'"
    assert main(commands.split_command(line)) == 0
    assert (tmp_path / "my gold/train/main.jsonl").is_file()


@pytest.mark.parametrize("argument", ["'", "'s war.txt", "Hans'", ""])
def test_an_apostrophe_stays(argument):
    assert unquote(argument) == argument
