"""The options that several commands share, and their checks."""

import os
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import typer

from spacy_stwr.characters.llm.server import URL_VARIABLE, find_url
from spacy_stwr.engines.storage import find_weights
from spacy_stwr.environment import setting_variable
from spacy_stwr.errors import PipelineError, StwrError
from spacy_stwr.formats import INPUT_FORMATS, OUTPUT_FORMATS
from spacy_stwr.formats.tables.cast_file import CastFile, read_cast_file
from spacy_stwr.formats.tables.metadata import Metadata
from spacy_stwr.loading import is_trained_pipeline
from spacy_stwr.pipeline.classifier import check_thresholds
from spacy_stwr.schema import MEDIA, TYPES


class UsageError(StwrError):
    """The command was called with wrong arguments. The program exits with status 2."""


def check_engine(engine: str | None) -> str | None:
    if engine is not None and not is_trained_pipeline(engine):
        try:
            find_weights(engine)
        except PipelineError as error:
            raise UsageError(str(error)) from None
    return engine


def check_llm(name: str | None) -> str | None:
    if name is not None and not name.strip():
        raise UsageError("The name after --llm is empty. Give the name of a language model.")
    return name


def set_llm_url(context: typer.Context, url: str | None) -> str | None:
    """Put --llm-url into the environment, where this process and its workers look for it."""
    if url is not None:
        context.with_resource(setting_variable(URL_VARIABLE, url))
        try:
            find_url()
        except PipelineError as error:
            raise UsageError(str(error)) from None
    return url


def check_encoding(encoding: str | None) -> str | None:
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise UsageError(
            f"Unknown encoding {encoding!r}. Use a name such as utf-8, cp1252 or mac-roman."
        ) from None
    return encoding


def check_format(name: str | None, kind: str, known: Collection[str]) -> str | None:
    if name is not None and name not in known:
        raise UsageError(f"Unknown {kind} format {name!r}. Use one of {', '.join(known)}.")
    return name


def check_input_format(name: str | None) -> str | None:
    return check_format(name, "input", INPUT_FORMATS)


def check_output_format(name: str | None) -> str | None:
    return check_format(name, "output", OUTPUT_FORMATS)


def output_path(output: str) -> Path | None:
    """The path given with -o, or None for standard output."""
    if not output:
        raise UsageError("The path after -o is empty.")
    return None if output in ("-", "/dev/stdout") else Path(output)


def is_folder(output: str) -> bool:
    """Whether -o is a folder: it exists as one, ends in a slash or has no suffix."""
    path = Path(output)
    if path.is_dir():
        return True
    ends_in_slash = output.endswith(("/", os.sep))
    if path.is_file() and (ends_in_slash or not path.suffix):
        raise UsageError(
            f"{output}: a path that ends in a slash or has no extension means a folder, but a "
            "file of that name exists. Choose another path."
        )
    # An existing path without a suffix must be a device or a named pipe at this point.
    return ends_in_slash or not (path.suffix or path.exists())


def parse_thresholds(settings: list[str] | None) -> dict[str, float]:
    """Turn the values of --threshold into the `thresholds` of `spacy_stwr.load`."""
    thresholds: dict[str, float] = {}
    for setting in settings or ():
        name, _, value = setting.partition("=")
        try:
            thresholds |= check_thresholds({name: float(value)})
        except ValueError:
            raise UsageError(
                f"--threshold expects TYPE=P, such as free_indirect=0.7, but got {setting!r}."
            ) from None
        except PipelineError as error:
            raise UsageError(str(error)) from None
    return thresholds


def pair_thresholds(settings: list[str] | None) -> tuple[tuple[str, float], ...]:
    """The values of --threshold as an Annotator takes them."""
    return tuple(sorted(parse_thresholds(settings).items()))


def check_types(names: list[str] | None) -> list[str] | None:
    for name in names or ():
        if name not in TYPES:
            raise UsageError(f"Unknown type {name!r}. Use one of {', '.join(TYPES)}.")
    return names


def check_media(names: list[str] | None) -> list[str] | None:
    for name in names or ():
        if name not in MEDIA:
            raise UsageError(f"Unknown medium {name!r}. Use one of {', '.join(MEDIA)}.")
    return names


def check_terminal(format: str | None, path: Path | None) -> None:
    is_binary = format in OUTPUT_FORMATS and OUTPUT_FORMATS[format].is_binary
    if is_binary and path is None and sys.stdout.isatty():
        raise UsageError(
            f"The format {format!r} is binary and cannot be shown in a terminal. Write it to a "
            "file with -o."
        )


def section_kind(by: str, groups: list[str] | None) -> str | None:
    """The kind of section that --by names, or None for whole documents."""
    if by != "document" and groups:
        raise UsageError("--group adds up whole documents. Use either --by or --group, not both.")
    return None if by == "document" else by


def read_cast(path: Path | None) -> CastFile | None:
    return read_cast_file(path) if path else None


def read_metadata(path: Path | None) -> Metadata | None:
    return Metadata(path) if path else None


DEFAULT_ENGINE = "compact"
TABLE_FORMATS = ("csv", "xlsx")

EngineOption = Annotated[
    str,
    typer.Option(
        "--engine",
        metavar="NAME|PATH",
        help="The engine that finds the stretches: a built-in one, such as compact or "
        "transformer, or the folder of a trained pipeline.",
        callback=check_engine,
    ),
]
LlmOption = Annotated[
    str | None,
    typer.Option(
        "--llm",
        metavar="NAME",
        help="Use this large language model to find who speaks. The text is sent to the model's "
        "server.",
        callback=check_llm,
    ),
]
LlmUrlOption = Annotated[
    str | None,
    typer.Option(
        "--llm-url",
        metavar="URL",
        help="The address of the language model's server. By default, it is read from the "
        f"environment variable {URL_VARIABLE}.",
        callback=set_llm_url,
    ),
]
ThresholdOption = Annotated[
    list[str] | None,
    typer.Option(
        "--threshold",
        metavar="TYPE=P",
        help="The lowest probability at which a word gets this type, such as free_indirect=0.7. "
        "Repeat the option for other types.",
    ),
]
EncodingOption = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        help="The encoding of text files. UTF-8, UTF-16 and Windows-1252 are detected without "
        "this option.",
        callback=check_encoding,
    ),
]
TextColumnOption = Annotated[
    str | None,
    typer.Option(
        "--text-column",
        metavar="NAME",
        help="The column that contains the text, if the input is a table.",
    ),
]
SplitOption = Annotated[
    str | None,
    typer.Option(
        "--split",
        metavar="KIND",
        help="Treat each section of this kind, such as story or chapter, as a separate document.",
    ),
]
FromOption = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="FORMAT",
        help="The input format, if the file extension does not show it: "
        f"{', '.join(INPUT_FORMATS)}.",
        callback=check_input_format,
    ),
]
InputsArgument = Annotated[
    list[str], typer.Argument(metavar="INPUT...", help="Files, folders, or - for standard input.")
]
JobsOption = Annotated[
    int,
    typer.Option(
        "-j",
        "--jobs",
        metavar="N",
        min=0,
        help="The number of processes that work in parallel. 0 starts one per core.",
    ),
]
SchedulerOption = Annotated[
    str | None,
    typer.Option(
        "--scheduler",
        metavar="ADDRESS",
        help="Run on the Dask cluster whose scheduler has this address.",
    ),
]
CastOption = Annotated[
    Path | None,
    typer.Option(
        "--cast",
        metavar="FILE",
        help="Use your own table of the characters, such as a corrected output of the cast "
        "command.",
    ),
]
MetadataOption = Annotated[
    Path | None,
    typer.Option(
        "--metadata",
        metavar="FILE",
        help="Read metadata, such as author and year, from a table with one row per document.",
    ),
]
MetaOption = Annotated[
    list[str] | None,
    typer.Option(
        "--meta",
        metavar="COLUMN",
        help="Add this metadata column to the output table. Can be repeated.",
    ),
]
GroupOption = Annotated[
    list[str] | None,
    typer.Option(
        "--group",
        metavar="COLUMN",
        help="Add up the documents by this metadata column, or by decade. Can be repeated.",
    ),
]
TypeOption = Annotated[
    list[str] | None,
    typer.Option(
        "--type",
        metavar="TYPE",
        help=f"Include only stretches of this type: {', '.join(TYPES)}. Can be repeated.",
        callback=check_types,
    ),
]
CountedTypeOption = Annotated[
    list[str] | None,
    typer.Option(
        "--type",
        metavar="TYPE",
        help=f"The type to count: {', '.join(TYPES)}. The default is direct. Can be repeated.",
        callback=check_types,
    ),
]
MediumOption = Annotated[
    list[str] | None,
    typer.Option(
        "--medium",
        metavar="MEDIUM",
        help=f"Include only stretches of this medium: {', '.join(MEDIA)}. Can be repeated.",
        callback=check_media,
    ),
]
LevelOption = Annotated[
    list[int] | None,
    typer.Option(
        "--level",
        metavar="N",
        min=1,
        help="Include only stretches of this nesting level. A stretch of level 1 is not inside "
        "any other. Can be repeated.",
    ),
]
ForceOption = Annotated[
    bool,
    typer.Option(
        "--force",
        help="Overwrite an output file even if it contains manual work, such as corrections.",
    ),
]
ByOption = Annotated[
    str,
    typer.Option(
        "--by",
        metavar="document|KIND",
        help="Count each document, or each section of this kind, such as chapter.",
    ),
]
TableFormatOption = Annotated[
    str | None,
    typer.Option(
        "--to",
        metavar="FORMAT",
        help="The output format: csv or xlsx. By default, the file extension of -o decides. "
        "Without one, the format is csv.",
        callback=lambda name: check_format(name, "table", TABLE_FORMATS),
    ),
]
TableOption = Annotated[
    str,
    typer.Option(
        "-o",
        "--output",
        metavar="PATH",
        help="Write all rows to this .csv or .xlsx file, or write one file per input to this "
        "folder. By default, the table is printed.",
        show_default=False,
    ),
]
