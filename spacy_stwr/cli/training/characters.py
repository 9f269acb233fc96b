"""The `train-characters` command."""

import hashlib
from pathlib import Path
from typing import Annotated

import typer

from spacy_stwr.cli.console import print_note
from spacy_stwr.cli.training.steps import read_overrides, takes_overrides
from spacy_stwr.errors import PipelineError, require_extra
from spacy_stwr.loading import load
from spacy_stwr.pipeline.characters import FACTORY
from spacy_stwr.training.characters.books import Book, read_books, take_gold, take_model_labels
from spacy_stwr.training.fitting import read_config
from spacy_stwr.training.gold import MODEL_LABELLED, list_labelling_models

# Which labels count in each of the config's paths.
_LABELS = {"train": take_gold, "dev": take_gold, MODEL_LABELLED: take_model_labels}


@takes_overrides
def train_characters(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A config like configs/characters.cfg.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder in which model-last is saved.")
    ],
) -> None:
    """Train the component that finds who speaks to whom (stwr_characters).

    Any other options, such as --run.engine NAME, override settings in the config.
    """
    require_extra("train", "Training", "torch")
    from spacy_stwr.training.characters.recipe import Recipe

    settings = read_config(config, read_overrides(context))
    try:
        paths, run, recipe = settings["paths"], settings["run"], Recipe(settings, print_note)
    except (KeyError, TypeError) as error:
        raise PipelineError(
            f"{config}: this is not a config for training characters: {error}"
        ) from error
    nlp = load(run["engine"], characters=False)
    engine = hashlib.sha256(nlp.to_bytes(exclude=["vocab"])).hexdigest()[:12]
    models: set[str] = set()

    def read(name: str) -> list[Book]:
        listed = paths.get(name) or []
        books: list[Book] = []
        for path in [listed] if isinstance(listed, str) else listed:
            print_note(f"{path}: reading")
            books += read_books(Path(path), nlp, output / f"stretches-{engine}", _LABELS[name])
        models.update(list_labelling_models(gold for book in books for gold in book.golds))
        return books

    trained = recipe.train(read("train") + read(MODEL_LABELLED), read("dev"))
    nlp.add_pipe(FACTORY).engine = trained  # type: ignore[attr-defined]
    if models:
        nlp.meta[MODEL_LABELLED] = sorted(models)
    nlp.to_disk(output / "model-last")
    print_note(f"{output / 'model-last'}: trained")
