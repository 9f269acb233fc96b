"""Run `spacy train` so that a stopped run can go on from its last checkpoint."""

import configparser
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy.cli._util import setup_gpu, show_validation_error
from spacy.language import Language
from spacy.training import loop
from spacy.training.initialize import init_nlp
from spacy.util import load_config, registry
from thinc.api import Config

from spacy_stwr.errors import PipelineError
from spacy_stwr.pipeline.classifier import FACTORY, Classifier
from spacy_stwr.training.brunner2020.pretraining.steps import SECTION, Log, pretrain
from spacy_stwr.training.checkpoints import CHECKPOINT, Checkpoints, count_steps, find_checkpoint

_ENGINE = f"components.{FACTORY}.engine"
_HOOK = "spacy_stwr.BeforeUpdate"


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


def _call_before_updates(nlp: Language, function: Callable[[], None]) -> None:
    """spaCy takes a callback from the config alone. Ours stays there only until it has been read.

    So the saved pipeline has the config that it was given, with any callback of its own.
    """
    given = nlp.config["training"]["before_update"]
    resolved = registry.resolve({"own": nlp.config.interpolate()["training"]["before_update"]})

    def before_update(nlp: Language, info: dict[str, Any]) -> None:
        nlp.config["training"]["before_update"] = given
        function()
        if resolved["own"]:
            resolved["own"](nlp, info)

    registry.callbacks.register(_HOOK, func=lambda: before_update)
    nlp.config["training"]["before_update"] = {"@callbacks": _HOOK}


def _run(nlp: Language, output: Path, run: dict[str, Any], gpu: int) -> None:
    output.mkdir(parents=True, exist_ok=True)
    classifier, checkpoints = dict(nlp.pipeline).get(FACTORY), None
    if isinstance(classifier, Classifier) and "steps" in run:
        checkpoints = Checkpoints(
            classifier, output, steps=run["steps"], average_from=run.get("average_from")
        )
        _call_before_updates(nlp, checkpoints.before_update)
    try:
        loop.train(nlp, output, use_gpu=gpu, stdout=sys.stdout, stderr=sys.stderr)
    finally:
        if checkpoints:
            checkpoints.finish()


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
        steps, checkpoint = _read_steps(config, settings), find_checkpoint(output)
        if not checkpoint:
            raise PipelineError(f"{output}: there is no checkpoint to resume from.")
        done = min(count_steps(checkpoint), steps - 1)
        overrides = {key: v for key, v in overrides.items() if not key.startswith(_ENGINE)} | {
            _ENGINE: str(checkpoint),
            "run.first_step": done,
            "training.max_steps": steps - done,
        }
    with show_validation_error(config, hint_fill=False):
        nlp = init_nlp(load_config(config, overrides), use_gpu=gpu)
    if not resume:
        shutil.rmtree(output / CHECKPOINT, ignore_errors=True)
    _run(nlp, output, settings.get("run", {}), gpu)


def finish(config: Path, output: Path, overrides: dict[str, Any], log: Log, *, gpu: int) -> None:
    """Do what is left of a run: all of it, the rest, or nothing."""
    steps, found = _read_steps(config, read_config(config, overrides)), find_checkpoint(output)
    # spaCy takes one step more than it is asked to.
    if found and count_steps(found) > steps and (output / "model-last").is_dir():
        log(f"{output}: this run has ended")
    else:
        train(config, output, overrides, log, resume=bool(found), gpu=gpu)
