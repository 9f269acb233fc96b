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


def _find_checkpoint(output: Path) -> Path | None:
    last, kept = output / "model-last" / FACTORY, output / _RESUMED
    # spaCy writes the vocabulary after the components, so the weights are whole if it is there.
    if (last / CARD).is_file() and (last.parent / "vocab").is_dir():
        return last
    return kept if (kept / CARD).is_file() else None


def _count_steps(checkpoint: Path) -> int:
    return json.loads((checkpoint / CARD).read_bytes())["steps"]


def _set_aside(output: Path) -> Path:
    """Move the checkpoint, since `spacy train` empties model-last when it starts."""
    found, kept = _find_checkpoint(output), output / _RESUMED
    if not found:
        raise PipelineError(f"{output}: there is no checkpoint to resume from.")
    if found != kept:
        shutil.rmtree(kept, ignore_errors=True)
        found.rename(kept)
    return kept


def read_config(path: Path, overrides: dict[str, Any]) -> Config:
    if not path.is_file():
        raise PipelineError(f"{path}: there is no such config.")
    try:
        return load_config(path, overrides, interpolate=True)
    except (ValueError, configparser.Error) as error:
        raise PipelineError(f"{path}: cannot use this config: {error}") from error


def _read_steps(path: Path, settings: Config) -> int:
    if (steps := settings.get("run", {}).get("steps")) is None:
        raise PipelineError(f"{path}: only a config with [run] steps can resume.")
    return steps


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
        steps, checkpoint = _read_steps(config, settings), _set_aside(output)
        done = min(_count_steps(checkpoint), steps - 1)
        overrides = {key: v for key, v in overrides.items() if not key.startswith(_ENGINE)} | {
            _ENGINE: str(checkpoint),
            "run.first_step": done,
            "training.max_steps": steps - done,
        }
    else:
        shutil.rmtree(output / _RESUMED, ignore_errors=True)
    spacy_train(config, output, use_gpu=gpu, overrides=overrides)


def finish(config: Path, output: Path, overrides: dict[str, Any], log: Log, *, gpu: int) -> None:
    """Do what is left of a run: all of it, the rest, or nothing."""
    steps, found = _read_steps(config, read_config(config, overrides)), _find_checkpoint(output)
    if found and found.name == FACTORY and _count_steps(found) >= steps:
        log(f"{output}: this run has ended")
    else:
        train(config, output, overrides, log, resume=bool(found), gpu=gpu)
