"""The command, on a story whose editor has two habits that the shipped weights lack.

A sentence about the weather is free indirect thought, and whoever has spoken goes on speaking.
"""

import re
import sys
from dataclasses import replace
from random import Random

import pytest
from markup import from_markup
from project import ROOT

import spacy_stwr
from spacy_stwr import Character
from spacy_stwr.characters.engine import SHIPPED
from spacy_stwr.cli import main
from spacy_stwr.corrections.manual import confirmed
from spacy_stwr.formats import read_records, write_records
from spacy_stwr.german.words import split_words
from spacy_stwr.review.checking import Check
from spacy_stwr.schema import LAYERS, TYPES

NAMES = ["Anna", "Karl", "Marie", "Otto"]
PLACES = ["Hof", "Garten", "Wald", "Weg", "Acker", "Teich", "Berg"]
SPEECHES = ["Es ist spät.", "Wo warst du?", "Ich weiß es nicht.", "Komm mit!", "Das ist wahr."]


def write_story(scenes):
    random, paragraphs, people = Random(0), [], []
    for _ in range(scenes):
        one, other = random.sample(NAMES, 2)
        first, second, third = (f"[direct »{s}«]" for s in random.sample(SPEECHES, 3))
        weather = f"Der {random.choice(PLACES)} lag {random.choice(['still', 'tief'])} im Schnee."
        paragraphs += [f"{one} ging zu {other}. [free_indirect {weather}] Ein Hund lief vorbei."]
        paragraphs += [f"{other} sagte: {first}", f"{one} sagte: {second}", third]
        people += [(), (other, one), (one, other), (one, other)]
    record = from_markup("\n\n".join(paragraphs), "story")
    record.cast, record.annotated = [Character(name=n, names=[n]) for n in NAMES], LAYERS
    for stretch, names in zip(record.stretches, people, strict=True):
        stretch.medium = "speech" if names else "thought"
        stretch.characters, stretch.addressees = (
            [n.lower() for n in names[i : i + 1]] for i in (0, 1)
        )
    return record


def check(record, end):
    return Check(kind="check", start=0, end=end).apply(record, split_words(record.text)).record


@pytest.fixture
def finetune(tmp_path, capsys):
    def run(record, *options, steps=1, status=0):
        write_records([record], tmp_path / "corrections.jsonl")
        call = [ROOT / "configs/finetune.cfg", tmp_path / "corrections.jsonl", "-o", tmp_path]
        assert main(["finetune", *map(str, [*call, "--run.steps", steps, *options])]) == status
        return " ".join("".join(reversed(capsys.readouterr())).split())

    return run


def read_scene(engine):
    text = "Otto ging zu Anna. Der Platz lag still im Schnee. Ein Hund lief vorbei.\n\n"
    text += "Anna sagte: »Es ist kalt.«\n\nOtto sagte: »Wer kommt da?«\n\n»Geh heim!«"
    doc = spacy_stwr.load(engine)(text)
    spans = doc.spans["stwr"]
    return [span.label_ for span in spans], spans[-1]._.stwr_characters[0].name


def test_it_learns_stretches_and_characters_from_the_checked_part_alone(finetune, tmp_path):
    story = write_story(120)
    end = story.stretches[4 * 48 - 1].end_char
    # The larger, unchecked part would teach the opposite.
    story.stretches = [
        s if s.end_char <= end else replace(s, characters=s.addressees, addressees=s.characters)
        for s in story.stretches
        if s.end_char <= end or s.type == "direct"
    ]
    story.stretches[-1] = confirmed(story.stretches[-1])
    printed = finetune(check(story, end), "--characters.epochs", 30, steps=30)
    assert read_scene("compact") == (["direct"] * 3, "Anna")
    assert read_scene(tmp_path / "model-last") == (["free_indirect", *["direct"] * 3], "Otto")
    for name in ("free_indirect", "characters"):
        before, after, saved = map(
            float, re.search(rf"{name} (\d\S+) (\S+) (\S+)", printed).groups()
        )
        assert before < 0.8 < after == saved
    assert "Corrections not used: 1. They are outside the checked passages" in printed
    assert f"story:{story.stretches[-1].start_char} »" in printed
    assert printed.endswith("is better than compact at the stretches and the characters.")


def test_a_part_that_got_worse_keeps_its_old_weights(finetune, tmp_path):
    ruin = ["--training.optimizer.learn_rate.rate", 3, "--characters.rate", 30]
    printed = finetune(write_story(32), *ruin, "--characters.dropout", 0.99)
    assert "Stretches: worse" in printed and "Characters: worse" in printed
    assert "is not shown to be better than compact" in printed
    for folder, name in [("characters", "networks"), ("classifier", "heads")]:
        shipped = SHIPPED if folder == "characters" else SHIPPED.parent / "compact"
        saved = tmp_path / f"model-last/stwr_{folder}/{name}.safetensors"
        assert saved.read_bytes() == (shipped / saved.name).read_bytes()


def test_a_few_corrections_are_learnt_with_no_claim_and_the_useless_ones_named(finetune, tmp_path):
    story = write_story(3)
    story.cast.append(Character(name="Niemandskind"))
    story.stretches[3].characters, story.stretches[4].characters = ["niemandskind"], ["anna"]
    printed = finetune(check(story, len(story.text)))
    assert "too little to hold out a part" in printed and "is not shown to be better" in printed
    assert "Stretches: not tested" in printed and "Characters: not tested" in printed
    for reason, index in [("The character is not among", 3), ("The engine does not find", 4)]:
        assert re.search(
            rf"1\. {reason}[^.]+\. story:{story.stretches[index].start_char} ", printed
        )

    again = ["--engine", tmp_path / "model-last", "--resume"]
    assert "other checked passages" in finetune(check(story, 99), *again, status=1)
    finetune(check(story, len(story.text)), *again, steps=4)
    assert spacy_stwr.load(tmp_path / "model-last").get_pipe("stwr_classifier").weights.steps == 5


def test_a_terminal_shows_the_steps(finetune, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "0/2" in finetune(replace(write_story(1), annotated=TYPES), steps=2)


def test_edits_with_nothing_checked_are_an_error(finetune, tmp_path):
    story = replace(write_story(1), checked=[])
    story.stretches[1] = confirmed(story.stretches[1])
    printed = finetune(story, status=1)
    assert "Corrections not used: 1." in printed and "no text in it is checked" in printed
    assert not (tmp_path / "model-last").exists()


def test_a_models_output_in_the_folder_is_not_learned(tmp_path, capsys):
    story, folder = write_story(6), tmp_path / "corrections"
    write_records([check(story, len(story.text))], folder / "story.review.jsonl")
    write_records(
        [replace(write_story(9), id="b", provenance={"weights": "x"})], folder / "b.jsonl"
    )
    call = [ROOT / "configs/finetune.cfg", folder, "-o", tmp_path, "--run.steps", 1]
    assert main(["finetune", *map(str, call)]) == 0
    assert "b.jsonl: document 'b' is a model's output" in capsys.readouterr().err
    assert [record.id for record in read_records(tmp_path / "run/learnt.jsonl")] == ["story"]
