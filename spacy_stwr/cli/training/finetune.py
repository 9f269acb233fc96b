"""The `finetune` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from spacy_stwr.cli.console import print_note
from spacy_stwr.cli.options import DEFAULT_ENGINE, EngineOption
from spacy_stwr.cli.training.steps import GpuOption, ResumeOption, read_overrides, takes_overrides
from spacy_stwr.errors import InputError
from spacy_stwr.formats import ReadOptions
from spacy_stwr.formats.display.controls import printable
from spacy_stwr.training.finetuning.division import divide
from spacy_stwr.training.finetuning.report import format_result, list_unused
from spacy_stwr.training.finetuning.run import Run
from spacy_stwr.training.finetuning.unused import find_unchecked
from spacy_stwr.training.gold import choose_gold, read_labelled


@takes_overrides
def finetune(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="configs/finetune.cfg, or a copy of it.")],
    corrections: Annotated[Path, typer.Argument(help="What `review` saved, or a folder of such.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="It gets model-last.")],
    engine: EngineOption = DEFAULT_ENGINE,
    resume: ResumeOption = False,
    gpu_id: GpuOption = -1,
) -> None:
    """Learn from checked passages, and say whether that helped on a part that was kept back."""
    documents = read_labelled([corrections], ReadOptions())
    unchecked = list(find_unchecked(record for _, record in documents))
    try:
        divisions = divide(choose_gold(documents))
        if not divisions:
            raise InputError(f"{corrections}: the checked passages have no words.")
    except InputError:
        for paragraph in list_unused(unchecked):
            print(printable(paragraph))
        raise
    logger = {"@loggers": "spacy.ConsoleLogger.v3", "progress_bar": "train"}
    overrides = read_overrides(context) | (
        {"training.logger": logger} if sys.stderr.isatty() else {}
    )
    run = Run(divisions, engine, config, overrides, print_note)
    run.result.unused += unchecked
    run.learn_stretches(output / "run", resume=resume, gpu=gpu_id)
    run.learn_characters()
    run.save(path := output / "model-last")
    print(printable(format_result(run.result, divisions, engine, path)))
