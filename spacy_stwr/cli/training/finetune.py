"""The `finetune` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from spacy_stwr.cli.batch.annotator import Annotator, Characters, Stretches
from spacy_stwr.cli.console import print_note
from spacy_stwr.cli.options import (
    DEFAULT_ENGINE,
    EngineOption,
    LlmUrlOption,
    SplitOption,
    check_llm,
)
from spacy_stwr.cli.training.steps import GpuOption, ResumeOption, read_overrides, takes_overrides
from spacy_stwr.errors import InputError, require_extra
from spacy_stwr.formats import ReadOptions
from spacy_stwr.formats.display.controls import printable
from spacy_stwr.schema import Record
from spacy_stwr.training.finetuning.division import divide
from spacy_stwr.training.finetuning.report import format_result, list_unused
from spacy_stwr.training.finetuning.run import Run
from spacy_stwr.training.finetuning.unused import find_unchecked
from spacy_stwr.training.gold import (
    as_model_labelled,
    choose_gold,
    filter_gold,
    find_objection,
    read_labelled,
)


def _with_model_labels(documents: list[tuple[Path, Record]], engine: str, llm: str) -> list[Record]:
    """The gold, and the other documents with the language model's characters."""
    annotator = Annotator(engine, (), Stretches.WHERE_MISSING, Characters.WHERE_MISSING, llm=llm)
    labelled = annotator.run_with_progress(
        [record for _, record in documents if find_objection(record)]
    )
    gold = filter_gold((path, record) for path, record in documents if not find_objection(record))
    return gold + [as_model_labelled(record) for record in labelled]


@takes_overrides
def finetune(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="configs/finetune.cfg, or a copy of it.")],
    corrections: Annotated[
        Path, typer.Argument(help="A file saved by the review command, or a folder of such files.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder in which model-last is saved.")
    ],
    engine: EngineOption = DEFAULT_ENGINE,
    llm: Annotated[
        str | None,
        typer.Option(
            "--llm",
            metavar="NAME",
            help="For texts without checked passages, learn who speaks from this language model.",
            callback=check_llm,
        ),
    ] = None,
    llm_url: LlmUrlOption = None,
    split: SplitOption = None,
    resume: ResumeOption = False,
    gpu_id: GpuOption = -1,
) -> None:
    """Fine-tune an engine on the passages that you checked in a review.

    Some of the passages are held out, to measure whether fine-tuning helped.
    """
    require_extra("train", "Fine-tuning", "torch")
    documents = read_labelled([corrections], ReadOptions(split=split))
    unchecked = list(find_unchecked(record for _, record in documents if record.checked or not llm))
    try:
        divisions = divide(
            _with_model_labels(documents, engine, llm) if llm else choose_gold(documents)
        )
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
