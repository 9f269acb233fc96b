"""The `annotate` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from spacy_stwr.cli import options
from spacy_stwr.cli.batch.annotator import Annotator
from spacy_stwr.cli.batch.outputs import write_apart, write_together
from spacy_stwr.cli.batch.runner import Runner
from spacy_stwr.cli.options import UsageError
from spacy_stwr.errors import OutputError
from spacy_stwr.formats import OUTPUT_FORMATS, ReadOptions, output_format


def _format_of(path: Path | None) -> str:
    try:
        return output_format(path) if path and path.suffix else "text"
    except OutputError as error:
        raise UsageError(f"{error} Name one with --to.") from None


def annotate(
    inputs: options.InputsArgument,
    to: Annotated[
        str | None,
        typer.Option(
            "--to",
            metavar="FORMAT",
            help=f"One of {', '.join(OUTPUT_FORMATS)}. By default, that of the output's suffix; "
            "jsonl for a folder; text for standard output.",
            callback=options.check_output_format,
        ),
    ] = None,
    output: Annotated[
        str,
        typer.Option(
            "-o",
            "--output",
            metavar="PATH",
            help="A file for all results, or a folder that gets a file for each input.",
            show_default=False,
        ),
    ] = "-",
    engine: options.EngineOption = options.DEFAULT_ENGINE,
    threshold: options.ThresholdOption = None,
    keep: Annotated[
        bool, typer.Option("--keep", help="Keep the stretches of input that has them already.")
    ] = False,
    input_format: options.FromOption = None,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
    jobs: options.JobsOption = 1,
    scheduler: options.SchedulerOption = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Skip results in the folder that are up to date.")
    ] = False,
) -> None:
    """Mark the speech, thought and writing in texts."""
    thresholds = tuple(sorted(options.parse_thresholds(threshold).items()))
    reading = ReadOptions(format=input_format, encoding=encoding, text_column=text_column)
    runner = Runner(Annotator(engine, thresholds, keep), reading, jobs, scheduler)
    path = options.output_path(output)
    if path and options.is_folder(output):
        write_apart(runner, inputs, path, to or "jsonl", resume=resume)
    elif resume:
        raise UsageError("--resume needs a folder for the results, such as -o results/.")
    elif to == "spacy" and path is None and sys.stdout.isatty():
        raise UsageError("The format 'spacy' is binary. Name a file for it with -o.")
    else:
        write_together(runner, inputs, path, to or _format_of(path))
    if runner.failures:
        raise typer.Exit(1)
