"""Run `spacy train` so that a stopped run can go on from its last checkpoint."""

import json
import shutil
from pathlib import Path
from typing import Any

from spacy.cli.train import train as spacy_train
from spacy.util import load_config

from spacy_stwr.engines.storage import CARD
from spacy_stwr.errors import PipelineError
from spacy_stwr.pipeline.classifier import FACTORY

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


def train(
    config: Path, output: Path, overrides: dict[str, Any], *, resume: bool, gpu: int = -1
) -> None:
    """Train into `output`/model-last. A resumed run keeps its place in the schedule.

    The optimizer's moments are not stored, so the learning rate warms up again.
    """
    if not config.is_file():
        raise PipelineError(f"{config}: there is no such config.")
    if resume:
        steps = load_config(config, overrides).get("run", {}).get("steps")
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
