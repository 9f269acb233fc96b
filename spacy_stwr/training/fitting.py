"""Run `spacy train` so that a stopped run can go on from its last checkpoint."""

import configparser
import json
import shutil
from pathlib import Path
from typing import Any

from spacy.cli._util import setup_gpu
from spacy.cli.train import train as spacy_train
from spacy.util import load_config
from thinc.api import Config

from spacy_stwr.engines.storage import CARD
from spacy_stwr.errors import PipelineError
from spacy_stwr.pipeline.classifier import FACTORY
from spacy_stwr.training.brunner2020.pretraining.steps import SECTION, Log, pretrain

_ENGINE = f"components.{FACTORY}.engine"
_RESUMED = "resumed-from"


def _last_checkpoint(output: Path) -> Path:
    """Move the checkpoint aside, since `spacy train` empties model-last when it starts."""
    last, kept = output / "model-last" / FACTORY, output / _RESUMED
    # spaCy writes the vocabulary after the components, so the weights are whole if it is there.
    if (last / CARD).is_file() and (last.parent / "vocab").is_dir():
        shutil.rmtree(kept, ignore_errors=True)
        last.rename(kept)
    if not (kept / CARD).is_file():
        raise PipelineError(f"{output}: there is no checkpoint to resume from.")
    return kept


def read_config(path: Path, overrides: dict[str, Any]) -> Config:
    if not path.is_file():
        raise PipelineError(f"{path}: there is no such config.")
    try:
        return load_config(path, overrides, interpolate=True)
    except (ValueError, configparser.Error) as error:
        raise PipelineError(f"{path}: cannot use this config: {error}") from error


def train(
    config: Path, output: Path, overrides: dict[str, Any], log: Log, *, resume: bool, gpu: int = -1
) -> None:
    """Train into `output`/model-last, after any embeddings that the config lists and lacks.

    A resumed run keeps its place in the schedule. The optimizer's moments are not stored, so the
    learning rate warms up again.
    """
    settings = read_config(config, overrides)
    setup_gpu(gpu, silent=True)
    pretrain(settings.get(SECTION, {}), log)
    if resume:
        steps = settings.get("run", {}).get("steps")
        if steps is None:
            raise PipelineError(f"{config}: only a config with [run] steps can resume.")
        checkpoint = _last_checkpoint(output)
        done = min(json.loads((checkpoint / CARD).read_bytes())["steps"], steps - 1)
        overrides = {key: v for key, v in overrides.items() if not key.startswith(_ENGINE)} | {
            _ENGINE: str(checkpoint),
            "run.first_step": done,
            "training.max_steps": steps - done,
        }
    else:
        shutil.rmtree(output / _RESUMED, ignore_errors=True)
    spacy_train(config, output, use_gpu=gpu, overrides=overrides)
