"""The workflows of project.yml and the configs, at a tiny size."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import spacy
from markup import from_markup, to_markup
from project import FEW_VECTORS, ROOT, scores, tiny_encoder, train

import spacy_stwr
from spacy_stwr.cli import main
from spacy_stwr.formats import write_records
from spacy_stwr.pipeline.spancat.suggester import suggest, suggest_long
from spacy_stwr.records import to_record


def test_smoke_trains_a_model_and_package_makes_its_wheel(tmp_path, capsys):
    shutil.copy(ROOT / "project.yml", tmp_path)
    for folder in ("configs", "corpus"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    run = [sys.executable, "-m", "spacy", "project", "run"]
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    subprocess.run([*run, "smoke", tmp_path], check=True, env=environment)
    learned = scores(
        tmp_path / "assets/smoke/train", tmp_path / "training/smoke/model-last", capsys
    )
    assert min(learned[name] for name in ("direct", "indirect", "span", "speakers")) > 0.8
    subprocess.run([*run, "package", tmp_path, "--vars.config", "smoke"], check=True)
    (wheel,) = tmp_path.glob("packages/*/dist/*.whl")
    shutil.unpack_archive(wheel, tmp_path / "unpacked", "zip")
    packaged = spacy.load(tmp_path / "unpacked/de_stwr_smoke/de_stwr_smoke-0.3.0")
    doc = packaged("»Hol die Laterne!« befahl er.")
    assert doc.spans["stwr"][0].label_ == "direct"


def test_the_transformer_config_learns(tiny_transformer_folder, sample, capsys):
    learned = scores(sample / "train", tiny_transformer_folder, capsys)
    assert min(learned[name] for name in ("direct", "indirect", "span")) > 0.8


def test_a_run_resumes_from_its_checkpoint(sample, tiny_bert, tmp_path, capsys):
    def steps():
        return json.loads((tmp_path / "model-last/stwr_classifier/engine.json").read_text())[
            "steps"
        ]

    settings = tiny_encoder(tiny_bert) | {"run.steps": 8}
    train("transformer", sample, tmp_path, settings | {"training.max_steps": 4})
    assert steps() == 5
    train("transformer", sample, tmp_path, settings, "--resume")
    assert steps() == 9
    config = str(ROOT / "configs/compact.cfg")
    assert main(["train", config, "-o", str(tmp_path / "new"), "--resume"]) == 1
    assert "no checkpoint" in capsys.readouterr().err


def test_finishing_starts_resumes_or_does_nothing(sample, tmp_path):
    card = tmp_path / "model-last/stwr_classifier/engine.json"
    settings = FEW_VECTORS | {"run.steps": 6, "run.batch_size": 1}
    train("compact", sample, tmp_path, settings | {"training.max_steps": 2}, "--finish")
    assert json.loads(card.read_text())["steps"] == 3
    train("compact", sample, tmp_path, settings, "--finish")
    assert json.loads(card.read_text())["steps"] == 7
    written = card.stat().st_mtime_ns
    train("compact", sample, tmp_path, settings, "--finish")
    assert card.stat().st_mtime_ns == written


@pytest.mark.parametrize("engine", ["compact", "tiny transformer"])
def test_fine_tuning_learns_a_correction(engine, request, tmp_path):
    if engine != "compact":
        engine = request.getfixturevalue("tiny_transformer_folder") / "stwr_classifier"
    corrected = "Der Wind ging. [free_indirect Der Hof lag still im Schnee.] Ein Hund lief vorbei."
    record = from_markup(corrected)
    assert to_markup(to_record(spacy_stwr.load(engine)(record.text))) != corrected
    write_records([record], tmp_path / "corrections.jsonl")
    call = ["train", ROOT / "configs/finetune.cfg", "-o", tmp_path / "out", "--run.steps", 60]
    call += ["--paths.train", tmp_path / "corrections.jsonl", "--components.stwr_classifier.engine"]
    assert main([*map(str, call), str(engine)]) == 0
    doc = spacy.load(tmp_path / "out/model-last")(record.text)
    assert to_markup(to_record(doc)) == corrected
    assert doc.spans["stwr"].attrs["provenance"]["weights"] == "custom"


def test_labelling_resumes_and_a_student_learns_from_it(sample, tmp_path, capsys):
    folder = tmp_path / "train/teacher"
    call = ["label", str(sample / "train/main.jsonl"), str(folder), "--engine", "compact"]
    assert main([*call, "--share", "1/2"]) == 0
    (first,) = folder.glob("*.jsonl")
    written = first.stat().st_mtime_ns
    assert main(call) == 0
    assert (len(list(folder.glob("*.jsonl"))), first.stat().st_mtime_ns) == (2, written)
    shutil.copytree(sample / "dev", tmp_path / "dev")
    settings = {"run.steps": 60, "run.batch_size": 2, "training.optimizer.learn_rate.warmup": 5}
    student = train("student", tmp_path, tmp_path / "out", settings | FEW_VECTORS)
    assert scores(sample / "train", student, capsys)["direct"] > 0.8


def test_the_suggester_offers_clause_runs_and_quotations(nlp):
    doc = nlp.make_doc("»Geh!« bat er, weil es tagte.")
    assert {doc[start:end].text for start, end in suggest(doc, max_clauses=1)} == {
        *("»Geh!«", "Geh", "Geh!", "bat er", "weil es tagte", "weil es tagte."),
    }


def test_the_second_suggester_also_offers_long_stretches(nlp):
    doc = nlp.make_doc("Er sagte, es sei spät, er gehe.\n\nDa rief sie: »Bleib. Es regnet.")
    added = set(suggest_long(doc, max_clauses=1)) - set(suggest(doc, max_clauses=1))
    assert {doc[start:end].text for start, end in added} >= {
        *("es sei spät, er gehe.", "»Bleib. Es regnet.", "Da rief sie: »Bleib. Es regnet."),
    }
    assert suggest_long(nlp.make_doc(" "), max_clauses=1) == []


def test_stock_spancat_trains_and_is_used_like_any_pipeline(sample, tiny_bert, tmp_path, capsys):
    settings = {
        "components.transformer.model.name": tiny_bert,
        "training.max_steps": 100,
        "training.optimizer.learn_rate.rate": 0.01,
    }
    trained = train("spancat", sample, tmp_path, settings)
    assert scores(sample / "train", trained, capsys)["direct"] > 0.5
    spacy_stwr.load(moved := shutil.copytree(trained, tmp_path / "moved")).to_disk(
        tmp_path / "saved"
    )
    shutil.rmtree(moved)
    assert scores(sample / "train", tmp_path / "saved", capsys)["direct"] > 0.5
    assert (
        main(
            [
                "annotate",
                str(ROOT / "corpus/sample/muehle.xml"),
                "--engine",
                str(trained),
                "--to",
                "direct",
            ]
        )
        == 0
    )
    assert "Laterne" in capsys.readouterr().out
