import json
import subprocess

import pytest
from commands import needs_git
from novels import ARTICLE, write_news, write_novels
from project import ROOT

import spacy_stwr
from spacy_stwr.cli import main
from spacy_stwr.formats import read_records


def fetch(source, kind, folder, *, url=None):
    split = str(source / "split.tsv")
    call = ["download", split, str(folder / "source"), "--source", url or str(source)]
    return main(call) or main(["convert", split, call[2], str(folder / kind), "--kind", kind])


def test_characters_are_learned_from_the_novels(tmp_path, capsys):
    write_novels(tmp_path / "repository")
    assert fetch(tmp_path / "repository", "novels", tmp_path) == 0
    settings = {f"paths.{name}": tmp_path / "novels" / name for name in ("train", "dev")}
    settings |= {"run.name": "tiny", "dialogue.batch_size": 100}
    settings |= {"dialogue.members": 1, "dialogue.epochs": 15, "nouns.members": 1}
    settings |= {"nouns.epochs": 40, "views.excerpts": 0}
    overrides = [str(part) for key, value in settings.items() for part in (f"--{key}", value)]
    call = ["train-characters", str(ROOT / "configs/characters.cfg"), "-o", str(tmp_path)]
    assert main(call + overrides) == 0
    trained = tmp_path / "model-last"
    doc = spacy_stwr.load(trained)("»Ja«, sagte Anna.")
    assert doc.spans["stwr"].attrs["provenance"]["characters"] == "tiny"
    for flags in ([], ["--gold-cast"]):
        capsys.readouterr()
        call = ["evaluate", str(tmp_path / "novels/test"), "--engine", str(trained), "--json"]
        assert main(call + flags) == 0
        scores = json.loads(capsys.readouterr().out)["characters"]["scores"]
        assert scores["character"]["gold"] == 24
        assert min(scores[name]["accuracy"] for name in ("character", "addressee")) > 0.9


def test_each_labelled_range_of_a_novel_is_a_document_with_its_nouns(tmp_path):
    write_novels(tmp_path)
    first = json.loads((tmp_path / "characters/Anna.json").read_text())
    nouns = [{"of": "Karl", "spans": [[14, 21]]}]
    second = first | {"range": [0, 60], "stretches": first["stretches"][:1], "mentions": nouns}
    (tmp_path / "characters/Anna-2.json").write_text(json.dumps(second))
    assert fetch(tmp_path, "novels", tmp_path) == 0
    whole, part = read_records(tmp_path / "novels/train/Anna.jsonl")
    assert (whole.id, len(whole.stretches), part.id, len(part.stretches)) == (
        "Anna",
        24,
        "Anna-2",
        1,
    )
    assert (part.text, part.checked) == (whole.text, [(0, 60)])
    assert [(part.text[a:b], who) for a, b, who in part.meta["mentions"]] == [("Förster", "Karl")]


def test_labels_for_another_text_are_refused(tmp_path, capsys):
    write_novels(tmp_path)
    labels = tmp_path / "characters/Anna.json"
    labels.write_text(json.dumps(json.loads(labels.read_text()) | {"text_sha256": "0"}))
    assert fetch(tmp_path, "novels", tmp_path) == 1
    assert "Anna.json: these labels were made for another text" in capsys.readouterr().err


@pytest.mark.parametrize("from_git", [False, pytest.param(True, marks=needs_git)])
def test_articles_come_under_plain_names_with_their_sources(tmp_path, from_git, capsys):
    write_news(source := tmp_path / "repository")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "News"]) * from_git:
        subprocess.run(["git", "-C", source, *arguments], check=True, capture_output=True)
    assert fetch(source, "news", tmp_path, url=source.as_uri() if from_git else None) == 0
    assert not list((tmp_path / "source").rglob("* *"))
    (record,) = read_records(tmp_path / "news/dev.jsonl")
    assert (record.text, record.stretches[0].media) == (ARTICLE, ("speech", "writing"))
    (labelled,) = read_records(tmp_path / "news/characters.jsonl")
    assert (labelled.text, labelled.stretches[0].characters) == (ARTICLE, ["w"])
    assert main(["evaluate", str(tmp_path / "news/dev.jsonl")]) == 0
    assert "source_whole_name 1.000 1" in " ".join(capsys.readouterr().out.split())
