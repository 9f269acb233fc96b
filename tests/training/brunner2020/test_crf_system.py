"""The 2020 system at a tiny size: its embeddings, both configurations, and its experiments."""

import re
import shutil

import pytest
import spacy
from project import ROOT, scores, tiny_crf, train

import spacy_stwr
from spacy_stwr.cli import main
from spacy_stwr.errors import InputError, PipelineError
from spacy_stwr.formats import read_records
from spacy_stwr.schema import TYPES
from spacy_stwr.training import fitting
from spacy_stwr.training.brunner2020.chunk_reader import build_chunk_reader
from spacy_stwr.training.brunner2020.plan import plan_runs
from spacy_stwr.training.brunner2020.results import read_results


@pytest.mark.parametrize("embeddings", ["flair", "bert"])
def test_the_configuration_learns(embeddings, tiny_crf_folder, sample, capsys):
    learned = scores(sample / "train", tiny_crf_folder(embeddings), capsys)
    assert min(learned[name] for name in TYPES) > 0.8


@pytest.mark.parametrize(("embeddings", "models"), [("flair", 2), ("bert", 1)])
def test_language_models_learn_from_a_folder(embeddings, models, tiny_bert, tmp_path, capsys):
    config = tiny_crf(embeddings, tmp_path, tiny_bert)
    (tmp_path / "texts").mkdir()
    shutil.copy(ROOT / "examples/erzaehlung.txt", tmp_path / "texts")
    call = ["pretrain", str(config), "--paths.texts", str(tmp_path / "texts")]
    assert main(call) == 0
    logs = [re.findall(r"perplexity (\S+)", log) for log in capsys.readouterr().err.split("model")]
    assert [float(log[-1]) < 0.7 * float(log[0]) for log in logs if log] == [True] * models
    assert main(call) == 0
    assert "as it is" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("config", "options", "cause"),
    [
        ("compact", [], "has no [embeddings]"),
        ("crf_flair", ["--paths.texts", "."], "no text to learn embeddings from"),
        ("crf_flair", ["--embeddings.fasttext.widht", "3"], "widht"),
    ],
)
def test_a_wrong_call_is_explained(config, options, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["pretrain", str(ROOT / f"configs/{config}.cfg"), *options]) != 0
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("embeddings", ["flair", "bert"])
def test_the_full_configs_have_the_papers_tagger(embeddings):
    config = spacy.util.load_config(ROOT / f"configs/crf_{embeddings}.cfg", interpolate=True)
    small = spacy.util.load_config(ROOT / f"configs/crf_{embeddings}_small.cfg")
    engine = spacy.util.load_model_from_config(config, auto_fill=True).config["components"]
    shape = [engine["stwr_classifier"]["engine"][key] for key in ("hidden", "depth", "chunk")]
    assert shape == [256, 2, 100]
    assert {k: set(v) for k, v in config["embeddings"].items()} == {
        k: set(v) for k, v in small["embeddings"].items()
    }


def test_another_bert_than_in_training_is_refused(tiny_bert, sample, tmp_path):
    config = tiny_crf("bert", tmp_path, tiny_bert)
    trained = train(config, sample, tmp_path / "out", {"run.steps": 1})
    shutil.copy(tiny_bert / "model.safetensors", tmp_path / "bert")
    with pytest.raises(PipelineError, match="not the encoder that the tagger learned on"):
        spacy_stwr.load(trained)("Er schwieg.")


def test_a_share_that_leaves_no_chunk_is_named(sample, nlp):
    read = build_chunk_reader(sample / "train", 100, 0, {"main": 0.001}, 0.02, 0)
    with pytest.raises(InputError, match=r"no text to train on in the shares .*0\.001"):
        next(read(nlp))


def experiments(corpus, folder, tiny_bert, capsys, *options, status=0):
    configs = [tiny_crf(name, folder, tiny_bert) for name in ("flair", "bert")]
    call = ["experiments", *configs, corpus / "test", "-o", folder / "runs", *options]
    call += ["--paths.train", corpus / "train", "--paths.dev", corpus / "dev"]
    capsys.readouterr()
    assert main(list(map(str, call))) == status
    return capsys.readouterr()


def test_the_experiments_print_their_tables_and_resume(sample, tiny_bert, tmp_path, capsys):
    options = ["--seeds", 2, "--run.steps", 20, "--training.eval_frequency", 20]
    tables, _ = experiments(sample, tmp_path, tiny_bert, capsys, *options)
    assert re.search(r"\| direct \| bert \| 2 \| 0\.\d+ ± 0\.\d+ \|", tables)
    assert "| reported | flair-overlapping | 1 |" in tables
    assert "| indirect | bert-unadapted | 1 |" in tables
    assert "| perspective | texts |" in tables
    disputes = re.findall(r"\| \w+ \| (\d+) \| (\d+) \| (\d+) \| (\d+) \|", tables)
    listed = (tmp_path / "runs/differences.txt").read_text("utf-8").splitlines()
    assert len(listed) == sum(int(count) for row in disputes for count in row) > 0
    again, log = experiments(sample, tmp_path, tiny_bert, capsys, *options)
    assert (again, "training" in log.replace(str(tmp_path), "")) == (tables, False)
    # Another machine has only the scores.
    (scores,) = (tmp_path / "runs").glob("scores-*.jsonl")
    scores = scores.rename(tmp_path / "scores.jsonl")
    shutil.rmtree(tmp_path / "runs")
    again, log = experiments(sample, tmp_path, tiny_bert, capsys, *options, "--scores", scores)
    assert (again, "training" in log.replace(str(tmp_path), "")) == (tables, False)
    assert main(["experiments", "--show", str(scores)]) == 0
    assert capsys.readouterr().out == tables
    before, other = scores.read_bytes(), ["--scores", scores, "--no-training", "--run.steps", 21]
    tables, log = experiments(sample, tmp_path, tiny_bert, capsys, *other)
    assert (tables.strip(), scores.read_bytes()) == ("", before)
    assert "other settings or texts" in log and "0 of 8 runs" in log


def test_a_stop_keeps_the_runs_that_have_ended(sample, tiny_bert, tmp_path, monkeypatch, capsys):
    def train_once(*arguments, **options):
        monkeypatch.setattr(fitting, "train", stop)
        train_really(*arguments, **options)

    def stop(*arguments, **options):
        raise PipelineError("stopped")

    train_really, scores = fitting.train, tmp_path / "scores.jsonl"
    monkeypatch.setattr(fitting, "train", train_once)
    options = ["--scores", scores, "--run.steps", 2]
    experiments(sample, tmp_path, tiny_bert, capsys, *options, status=1)
    assert [(run.variant, run.seed) for run in read_results(scores).runs.values()] == [("bert", 0)]
    scores.unlink()
    tables, log = experiments(sample, tmp_path, tiny_bert, capsys, *options, "--no-training")
    assert "| direct | bert | 1 |" in tables and "flair" not in tables
    assert "1 of 8 runs" in log and scores.exists()


def test_the_small_configs_name_the_runs_that_were_published():
    configs = (ROOT / f"configs/crf_{name}_small.cfg" for name in ("flair", "bert"))
    paths = {f"paths.{split}": f"assets/corpus/{split}" for split in ("train", "dev")}
    names = [run.name for run in plan_runs(*configs, paths, seeds=3)]
    assert names[:2] == ["bert-0-5b9c14c4", "flair-0-f079b5b4"]


def test_a_damaged_file_of_scores_is_named(tmp_path, capsys):
    (tmp_path / "scores.jsonl").write_text('{"experiment": "a"}\n{"run": "bert-0"}\n')
    assert main(["experiments", "--show", str(tmp_path / "scores.jsonl")]) == 1
    assert "scores.jsonl: this file does not hold experiment scores" in capsys.readouterr().err


def test_the_experiments_take_the_papers_own_columns(sample, nlp, tiny_bert, tmp_path, capsys):
    rows = ["tok\tsentstart\tdirect"]
    for record in read_records(sample / "train/main.jsonl"):
        spans = [s for s in record.stretches if s.type == "direct"]
        for token in (t for t in nlp.make_doc(record.text) if not t.is_space):
            inside = any(s.start_char <= token.idx < s.end_char for s in spans)
            first = "yes" if token.i == 0 or token.nbor(-1).text == "." else "no"
            rows.append(f"{token.text}\t{first}\t{'direct' if inside else 'x'}")
    for split in ("train", "dev", "test"):
        (tmp_path / split).mkdir()
        (tmp_path / split / "direct.tsv").write_text("\n".join(rows), "utf-8")
    tables, _ = experiments(tmp_path, tmp_path, tiny_bert, capsys, "--seeds", 1, "--run.steps", 40)
    assert float(re.search(r"\| direct \| flair \| 1 \| (\S+)", tables)[1]) > 0.8
    assert "| reported |" not in tables
