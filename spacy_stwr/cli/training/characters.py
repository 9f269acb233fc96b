"""The `train-characters` command."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from spacy_stwr.cli.console import print_note
from spacy_stwr.cli.training.steps import read_overrides, takes_overrides
from spacy_stwr.errors import PipelineError, require_extra
from spacy_stwr.loading import load
from spacy_stwr.pipeline.characters import FACTORY
from spacy_stwr.training.characters.readings import Reading, read_all, take_gold, take_model_labels
from spacy_stwr.training.fitting import read_config
from spacy_stwr.training.gold import MODEL_LABELLED, list_labelling_models

# Which labels count in each of the config's paths. `texts` needs none.
_LABELS = {"train": take_gold, "dev": take_gold, MODEL_LABELLED: take_model_labels}


@takes_overrides
def train_characters(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A config like configs/characters.cfg.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="It gets model-last.")],
) -> None:
    """Train and tune stwr_characters. Further options such as --run.engine override the config."""
    require_extra("train", "Training", "torch")
    from spacy_stwr.training.characters.course import Recipe

    settings = read_config(config, read_overrides(context))
    try:
        paths, run, recipe = settings["paths"], settings["run"], Recipe(settings)
    except (KeyError, TypeError) as error:
        raise PipelineError(f"{config}: this is no config for characters: {error}") from error
    nlp = load(run["engine"], characters=False)
    engine = hashlib.sha256(nlp.to_bytes(exclude=["vocab"])).hexdigest()[:12]
    models: set[str] = set()

    def read(*names: str) -> Iterator[Reading]:
        for name in filter(paths.get, names):
            print_note(f"{paths[name]}: reading")
            cache = output / f"stretches-{engine}"
            for reading in read_all(Path(paths[name]), nlp, cache, _LABELS.get(name)):
                models.update(list_labelling_models([reading.gold]))
                yield reading

    trained = recipe.train(read, print_note)
    nlp.add_pipe(FACTORY).engine = trained  # type: ignore[attr-defined]
    if models:
        nlp.meta[MODEL_LABELLED] = sorted(models)
    nlp.to_disk(output / "model-last")
    print_note(f"{output / 'model-last'}: trained")
