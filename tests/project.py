"""The project's own files, and a short way to train one of its configs."""

import json
import re
from pathlib import Path

from spacy.util import load_config

from spacy_stwr.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FEW_VECTORS = {"components.stwr_classifier.engine.embedder.second.words": 5000}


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


def tiny_crf(embeddings, folder, bert):
    """Write a tiny copy of a small crf config into the folder, where its embeddings go too."""
    flair = {"width": 16, "buckets": 500, "least_uses": 1}
    characters = {"hidden": 24, "length": 20, "batch_size": 8, "rate": 0.02, "epochs": 2}
    adaptation = {"length": 16, "epochs": 4, "rate": 0.003}
    own = {
        "flair": {f"paths.{name}": str(folder / name) for name in ("fasttext", "characters")}
        | {f"embeddings.fasttext.{key}": value for key, value in flair.items()}
        | {f"embeddings.characters.{key}": value for key, value in characters.items()},
        "bert": {"paths.base": str(bert), "paths.bert": str(folder / "bert")}
        | {"components.stwr_classifier.engine.embedder.width": 32}
        | {f"embeddings.adaptation.{key}": value for key, value in adaptation.items()},
    }
    settings = own[embeddings] | {
        "run.steps": 100,
        "run.batch_size": 8,
        "run.chunk": 60,
        "components.stwr_classifier.engine.hidden": 24,
        "corpora.train.shares": {},
        "training.dropout": 0.0,
        "training.optimizer.learn_rate.rate": 0.02,
        "training.optimizer.learn_rate.warmup": 3,
    }
    path = folder / f"{embeddings}.cfg"
    load_config(ROOT / f"configs/crf_{embeddings}_small.cfg", settings).to_disk(
        path, interpolate=False
    )
    return path


def tiny_search():
    """The text of the search's config, cut down for the sample."""
    config = (ROOT / "configs/search/2019.cfg").read_text("utf-8")
    config = re.sub(r"folds = \d+", "folds = 2", config).replace('s": 15', 's": 3')
    # The sample has too few instances of free indirect for SMOTE.
    return re.sub(r"(?m)^SMOTE.*", "", config)


def scores(gold, engine, capsys):
    capsys.readouterr()
    assert main(["evaluate", str(gold), "--engine", str(engine), "--json"]) == 0
    return {name: s["f1"] for name, s in json.loads(capsys.readouterr().out)["scores"].items()}


def train(config, corpus, output, settings, *flags):
    settings = {"paths.train": corpus / "train", "paths.dev": corpus / "dev", **settings}
    overrides = [part for key, value in settings.items() for part in (f"--{key}", str(value))]
    path = config if isinstance(config, Path) else ROOT / f"configs/{config}.cfg"
    call = ["train", str(path), "-o", str(output), *flags, *overrides]
    assert main(call) == 0
    return output / "model-last"
