"""The `annotate` command."""

import dataclasses
from pathlib import Path
from typing import Annotated

import typer

from spacy_stwr.analysis.selection import Selection
from spacy_stwr.cli import options
from spacy_stwr.cli.batch.annotator import Annotator, Characters, Stretches
from spacy_stwr.cli.batch.corpus import Corpus
from spacy_stwr.cli.batch.exporter import Exporter
from spacy_stwr.cli.batch.outputs import write_to_file, write_to_folder
from spacy_stwr.cli.batch.runner import Runner
from spacy_stwr.cli.options import UsageError
from spacy_stwr.errors import OutputError
from spacy_stwr.formats import OUTPUT_FORMATS, ReadOptions, output_format

# These formats use only the stretches of level 1. Without a filter on the level, a nested stretch
# would move up to level 1 when the stretch around it is filtered out.
_OUTERMOST = ("direct", "narration", "script")


def _default_format(path: Path | None, *, is_folder: bool, has_extra_columns: bool) -> str:
    if is_folder or not (path and path.suffix):
        return "csv" if has_extra_columns else "jsonl" if is_folder else "text"
    try:
        return output_format(path)
    except OutputError as error:
        raise UsageError(f"{error} You can set the format with --to.") from None


def _choose_characters(asked: bool | None, *, is_needed: bool) -> Characters:
    if asked is None:
        return Characters.WHERE_MISSING if is_needed else Characters.WITH_NEW_STRETCHES
    if is_needed and not asked:
        raise UsageError(
            "--cast, --character and --llm need characters. Leave out --no-characters."
        )
    return Characters.ALWAYS if asked else Characters.NEVER


def annotate(
    inputs: options.InputsArgument,
    to: Annotated[
        str | None,
        typer.Option(
            "--to",
            metavar="FORMAT",
            help=f"The output format: {', '.join(OUTPUT_FORMATS)}. By default, the file "
            "extension of -o decides. A folder gets jsonl, and standard output gets text.",
            callback=options.check_output_format,
        ),
    ] = None,
    output: Annotated[
        str,
        typer.Option(
            "-o",
            "--output",
            metavar="PATH",
            help="Write all results to this file, or write one file per input to this folder. "
            "By default, the results are printed.",
            show_default=False,
        ),
    ] = "-",
    engine: options.EngineOption = options.DEFAULT_ENGINE,
    llm: options.LlmOption = None,
    llm_url: options.LlmUrlOption = None,
    threshold: options.ThresholdOption = None,
    keep: Annotated[
        bool,
        typer.Option(
            "--keep",
            help="If the input is already annotated, keep its stretches. Use this to convert "
            "a result to another format.",
        ),
    ] = False,
    replace: Annotated[
        bool,
        typer.Option(
            "--replace",
            help="Discard the manual corrections in the input and annotate it from scratch.",
        ),
    ] = False,
    characters: Annotated[
        bool | None,
        typer.Option(
            "--characters/--no-characters",
            help="Whether to find who speaks to whom. This is on by default, except for "
            "stretches that --keep keeps.",
            show_default=False,
        ),
    ] = None,
    cast: options.CastOption = None,
    character: Annotated[
        list[str] | None,
        typer.Option(
            "--character",
            metavar="NAME",
            help="Write only the stretches of this character. Can be repeated.",
        ),
    ] = None,
    types: options.TypeOption = None,
    media: options.MediumOption = None,
    level: options.LevelOption = None,
    context: Annotated[
        int | None,
        typer.Option(
            "--context",
            metavar="WORDS",
            min=0,
            help="Add columns with this many words before and after each stretch (csv and xlsx "
            "only).",
        ),
    ] = None,
    metadata: options.MetadataOption = None,
    meta: options.MetaOption = None,
    input_format: options.FromOption = None,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
    split: options.SplitOption = None,
    jobs: options.JobsOption = 1,
    scheduler: options.SchedulerOption = None,
    resume: Annotated[
        bool,
        typer.Option(
            "--resume", help="Skip the inputs whose results in the output folder are up to date."
        ),
    ] = False,
    force: options.ForceOption = False,
) -> None:
    """Find speech, thought and writing in texts, and who speaks to whom."""
    when = _choose_characters(characters, is_needed=bool(cast or character or llm))
    thresholds = options.pair_thresholds(threshold)
    if keep and replace:
        raise UsageError("Use either --keep or --replace, not both.")
    stretches = Stretches.KEPT if keep else Stretches.ALL if replace else Stretches.WHERE_UNDECIDED
    annotator = Annotator(engine, thresholds, stretches, when, options.read_cast(cast), llm)
    reading = ReadOptions(input_format, encoding, text_column, split)
    runner = Runner(annotator, reading, jobs, scheduler)
    path, has_extra_columns = options.output_path(output), context is not None or bool(meta)
    folder = path if path and options.is_folder(output) else None
    format = to or _default_format(
        path, is_folder=bool(folder), has_extra_columns=has_extra_columns
    )
    if has_extra_columns and format not in options.TABLE_FORMATS:
        raise UsageError(
            f"--context and --meta work only with csv and xlsx, but the output format is {format}."
        )
    options.check_terminal(format, path)
    selection = Selection(
        tuple(types or ()), tuple(level or ()), tuple(character or ()), tuple(media or ())
    )
    if selection and not level and format in _OUTERMOST:
        selection = dataclasses.replace(selection, levels=(1,))
    corpus = Corpus(runner, options.read_metadata(metadata), meta or (), force=force)
    exporter = Exporter(corpus, format, selection, context)
    if folder:
        write_to_folder(exporter, inputs, folder, resume=resume)
    elif resume:
        raise UsageError("--resume needs an output folder, such as -o results/.")
    else:
        write_to_file(exporter, inputs, path)
    if runner.failures:
        raise typer.Exit(1)
