"""A run goes on from its checkpoint alone, and ends with the mean of its last weights."""

import shutil

import numpy
import pytest
import safetensors.numpy
from project import ROOT, train
from spacy.util import load_config

from spacy_stwr.engines.storage import read_files
from spacy_stwr.training import checkpoints
from spacy_stwr.training.checkpoints import count_steps

LEARNT = ("embeddings", "tagger", "heads")


def flatten(files, name):
    arrays = safetensors.numpy.load(files[f"{name}.safetensors"])
    if "scales" in arrays:
        return (arrays["table"] * arrays["scales"]).ravel()
    return numpy.concatenate([array.astype("f").ravel() for _, array in sorted(arrays.items())])


@pytest.fixture
def run(sample, tmp_path):
    """Eight large steps from a tiny engine. The weights after the last five are averaged."""
    start = shutil.copytree(ROOT / "tests/stored/0.2.0/pipeline/stwr_classifier", tmp_path / "s")
    card = start / "engine.json"
    card.write_text(card.read_text().replace(f'"steps": {count_steps(start)}', '"steps": 0'))
    config = load_config(ROOT / "configs/finetune.cfg")
    config["run"] |= {"steps": 8, "average_from": 0.5}
    config["components"]["stwr_classifier"]["engine"] = str(start)
    config["training"]["optimizer"]["learn_rate"] |= {"rate": 0.05, "warmup": 1}
    config.to_disk(tmp_path / "run.cfg", interpolate=False)
    return lambda output, settings: train(
        tmp_path / "run.cfg", sample, output, settings, "--finish"
    )


@pytest.fixture
def averaged(monkeypatch):
    """The files of all weights that join the mean."""
    seen, add = [], checkpoints.add_to_average
    monkeypatch.setattr(
        checkpoints, "add_to_average", lambda mean, files: seen.append(files) or add(mean, files)
    )
    return seen


def test_the_mean_survives_a_move_of_the_checkpoint(run, averaged, tmp_path):
    run(tmp_path / "here", {"training.max_steps": 5})
    shutil.copytree(tmp_path / "here/checkpoint", tmp_path / "there/checkpoint")
    result = read_files(run(tmp_path / "there", {}) / "stwr_classifier")
    last = read_files(tmp_path / "there/checkpoint")
    assert (len(averaged), count_steps(tmp_path / "there/checkpoint")) == (5, 9)
    for name in LEARNT:
        mean = numpy.mean([flatten(files, name) for files in averaged], axis=0)
        assert abs(flatten(result, name) - mean).sum() < 0.3 * abs(flatten(last, name) - mean).sum()
    assert result["tagger.onnx"] != last["tagger.onnx"]


def test_checkpoints_go_by_the_clock_and_not_by_evaluations(run, monkeypatch, tmp_path):
    written, write = [], checkpoints.write_files

    def write_and_note(folder, files):
        write(folder, files)
        written.append(count_steps(folder))

    monkeypatch.setattr(checkpoints, "write_files", write_and_note)
    monkeypatch.setattr(checkpoints, "monotonic", lambda: 100 * next(calls))
    calls = iter(range(100))
    pipeline = run(tmp_path / "out", {})
    assert written == [0, 3, 6, 9]
    assert load_config(pipeline / "config.cfg")["training"]["before_update"] is None
