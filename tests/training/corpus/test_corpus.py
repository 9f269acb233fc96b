import shutil
import subprocess

import pytest
from commands import needs_git
from markup import from_markup, to_markup
from project import ROOT

from spacy_stwr.cli import main
from spacy_stwr.formats import read_records
from spacy_stwr.training.corpus.spacing import restore_spacing

SPLIT = str(ROOT / "corpus/sample/split.tsv")


def commit(repository):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    git = ["git", "-C", str(repository), *identity]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Corpus"]):
        subprocess.run([*git, *arguments], check=True)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


def download(source, folder, revision="HEAD"):
    return main(["download", SPLIT, str(folder), "--source", source, "--commit", revision])


@pytest.fixture
def repository(tmp_path):
    return shutil.copytree(ROOT / "corpus/sample", tmp_path / "remote")


@needs_git
def test_only_the_listed_files_of_the_pinned_commit_are_fetched(repository, tmp_path):
    pinned = commit(repository)
    (repository / "brief.xml").write_text("changed later")
    commit(repository)
    assert download(repository.as_uri(), tmp_path / "copy", pinned) == 0
    names = {path.name for path in (tmp_path / "copy").iterdir()}
    assert names == {".git", "brief.xml", "faehre.xml", "muehle.xml", "rat.xml"}


@needs_git
@pytest.mark.parametrize("by_git", [True, False])
def test_a_wrong_checksum_stops_the_run_and_names_the_file(repository, tmp_path, capsys, by_git):
    (repository / "rat.xml").write_text("changed")
    source = repository.as_uri() if by_git else str(repository)
    assert download(source, tmp_path / "copy", commit(repository)) == 1
    assert "rat.xml: wrong checksum" in capsys.readouterr().err


@needs_git
def test_a_source_that_does_not_exist_is_named(tmp_path, capsys):
    assert download((tmp_path / "nowhere").as_uri(), tmp_path / "copy") == 1
    assert "nowhere: git fetch failed" in capsys.readouterr().err


def test_conversion_keeps_all_layers(sample):
    record = next(read_records(sample / "train/main.jsonl"))
    first, second = record.stretches[1:3]
    assert (first.type, first.medium, first.utterance) == ("direct", "speech", second.utterance)
    mentions = [record.text[slice(*e)] for e in first.frames + first.cues + first.speakers]
    assert mentions == ["antwortete Jochen", "antwortete", "Jochen"]
    assert (record.stretches[-1].nonfactual, record.meta["quotes"]) == (True, "chevron")


def test_natural_spacing_is_restored():
    spaced = from_markup("» Geh , « bat er ( leise ) . [free_indirect Was nun ?] Es tagte .")
    natural = "»Geh,« bat er (leise). [free_indirect Was nun?] Es tagte."
    assert to_markup(restore_spacing(spaced)) == natural
