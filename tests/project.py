"""The project's own files, and a short way to train one of its configs."""

from pathlib import Path

from spacy_stwr.cli import main

ROOT = Path(__file__).parent.parent


def tiny_encoder(folder):
    engine = "components.stwr_classifier.engine"
    settings = {"name": folder, "width": 32, "lora_rank": 4, "frozen_layers": 1}
    return {f"{engine}.embedder.{key}": value for key, value in settings.items()} | {
        f"{engine}.hidden": 32,
        f"{engine}.vectors": 16,
        "run.batch_size": 2,
        "training.optimizer.learn_rate.rate": 0.01,
        "training.optimizer.learn_rate.warmup": 5,
    }


def train(config, corpus, output, settings, *flags):
    settings = {"paths.train": corpus / "train", "paths.dev": corpus / "dev", **settings}
    overrides = [part for key, value in settings.items() for part in (f"--{key}", str(value))]
    call = ["train", str(ROOT / f"configs/{config}.cfg"), "-o", str(output), *flags, *overrides]
    assert main(call) == 0
    return output / "model-last"
