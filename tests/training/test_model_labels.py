"""Training on a language model's output. The scripted one has a habit that the weights lack."""

import pytest
from commands import write
from llm_server import list_speakers, write_story
from novels import write_novels
from project import ROOT

import spacy_stwr
from spacy_stwr.cli import main


def run(*arguments):
    return main(list(map(str, arguments)))


def count_right(nlp):
    doc = nlp(write_story(6, walk=1))
    found = (span._.stwr_characters[0].name for span in doc.spans["stwr"])
    return sum(one == other for one, other in zip(found, list_speakers(6), strict=True))


@pytest.fixture
def labelled(model_server, tmp_path):
    story = write(tmp_path / "story.txt", write_story(120, walk=1))
    assert run("annotate", story, "--llm", "big", "-o", tmp_path / "labelled/") == 0
    return tmp_path / "labelled"


def test_finetune_learns_from_it_only_if_told_to(labelled, model_server, tmp_path, capsys, nlp):
    call, sent = ["finetune", ROOT / "configs/finetune.cfg", labelled], len(model_server.requests)
    assert run(*call, "-o", tmp_path) == 1
    assert "a model's output" in capsys.readouterr().err
    assert run(*call, "-o", tmp_path, "--llm", "big") == 0
    report = " ".join(capsys.readouterr().out.split())
    assert "model-labelled, by big" in report
    assert "Stretches: there was nothing to learn" in report
    trained = spacy_stwr.load(tmp_path / "model-last")
    assert trained.meta["model_labelled"] == ["big"]
    assert count_right(trained) == 18 > count_right(nlp)
    assert len(model_server.requests) == sent


def test_finetune_has_a_plain_text_labelled(model_server, tmp_path, capsys):
    story = write(tmp_path / "story.txt", write_story(8))
    assert (
        run("finetune", ROOT / "configs/finetune.cfg", story, "-o", tmp_path, "--llm", "big") == 0
    )
    out, errors = capsys.readouterr()
    assert ("model-labelled" in out, "Sending" in errors) == (True, True)


def test_the_characters_training_takes_it_beside_gold(labelled, tmp_path, capsys):
    write_novels(source := tmp_path / "source")
    assert run("convert", source / "split.tsv", source, tmp_path, "--kind", "novels") == 0
    call = ["train-characters", ROOT / "configs/characters.cfg", "-o", tmp_path]
    call += ["--paths.train", tmp_path / "train", "--paths.dev", tmp_path / "dev"]
    call += ["--dialogue.members", 1, "--nouns.members", 1]
    call += ["--dialogue.batch_size", 100, "--views.excerpts", 0, "--paths.model_labelled"]
    assert run(*call, tmp_path / "dev") == 1
    assert "not labelled by a language model" in capsys.readouterr().err
    assert run(*call, labelled) == 0
    trained = spacy_stwr.load(tmp_path / "model-last")
    assert trained.meta["model_labelled"] == ["big"]
    assert count_right(trained) == 18


def test_finetune_has_each_section_labelled_apart(model_server, tmp_path):
    book = write(
        tmp_path / "book.txt", f"## Eins\n\n{write_story(2)}\n\n## Zwei\n\n{write_story(3)}"
    )
    call = ["finetune", ROOT / "configs/finetune.cfg", book, "-o", tmp_path, "--llm", "big"]
    assert run(*call, "--split", "chapter") == 0
    assert [content.count("ging zu") for content in model_server.contents] == [2, 3]
