"""The `stats` command."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated, NamedTuple

import typer
from rich import box
from rich.console import Console
from rich.table import Column, Table

from spacy_stwr.analysis.shares import CATEGORIES, COLUMNS, Count, Coverage
from spacy_stwr.cli import options
from spacy_stwr.cli.batch.annotator import Annotator
from spacy_stwr.cli.batch.outputs import open_output
from spacy_stwr.cli.batch.runner import Runner
from spacy_stwr.cli.batch.sources import Source, distinct_names, find_sources, protect_inputs
from spacy_stwr.cli.options import UsageError
from spacy_stwr.formats import ReadOptions, atomic_file, write_table
from spacy_stwr.schema import MEDIA, Record

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")
_WIDE = 100  # A terminal with this many columns has room for the media.


class _Counted(NamedTuple):
    """What a document gives to the table, and what to the plot."""

    rows: list[Count]
    drawn: list[Count]


def count(kind: str | None, is_only_input: bool, records: list[Record]) -> list[_Counted]:
    counted = []
    for coverage in map(Coverage, records):
        rows = coverage.by_section(kind) if kind else [coverage.whole()]
        is_sliced = is_only_input and len(records) == 1 and not kind
        counted.append(_Counted(rows, coverage.by_slice() if is_sliced else rows))
    return counted


def _print_table(counts: Iterable[Count]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    shown = [name for name in CATEGORIES if name not in MEDIA or console.width >= _WIDE]
    names = [name.replace("_", "\n") for name in ("words", *shown)]
    table = Table(
        Column("% of words", overflow="fold"),
        *(Column(name, justify="right", no_wrap=True) for name in names),
        box=box.SIMPLE_HEAD,
        padding=0,
        show_edge=False,
    )
    document = None
    for row in counts:
        if row.section and row.document != document:
            table.add_row(document := row.document, style="bold")
        shares = ["" if (s := row.share(name)) is None else f"{100 * s:.1f}" for name in shown]
        table.add_row(row.section or row.document, f"{row.words:,}", *shares)
    console.print(table)


def _write_counts(counts: Iterator[Count], path: Path | None) -> None:
    if (first := next(counts, None)) is None:
        return
    if path is None and sys.stdout.isatty():
        _print_table(chain([first], counts))
        return
    with open_output(path) as stream:
        write_table(COLUMNS, map(Count.to_row, chain([first], counts)), stream)


def _find_tables(sources: list[Source], output: str) -> dict[Source, Path]:
    """Each input's own table if the output is a folder, else none."""
    if (path := options.output_path(output)) and options.is_folder(output):
        names = zip(sources, distinct_names(sources), strict=True)
        return {source: path / f"{name}.stats.csv" for source, name in names}
    if path and path.suffix.lower() not in (".csv", ""):
        raise UsageError(f"{path}: stats writes CSV. Give the file the suffix .csv.")
    return {}


def stats(
    inputs: options.InputsArgument,
    output: Annotated[
        str,
        typer.Option(
            "-o",
            "--output",
            metavar="PATH",
            help="A CSV file for all rows, or a folder that gets one for each input.",
            show_default=False,
        ),
    ] = "-",
    by: Annotated[
        str,
        typer.Option(
            "--by", metavar="document|KIND", help="A row for each document, or chapter, part, …"
        ),
    ] = "document",
    plot: Annotated[
        Path | None,
        typer.Option("--plot", metavar="FILE", help="Also draw the shares, as PNG, SVG or PDF."),
    ] = None,
    engine: options.EngineOption = options.DEFAULT_ENGINE,
    threshold: options.ThresholdOption = None,
    input_format: options.FromOption = None,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
    jobs: options.JobsOption = 1,
    scheduler: options.SchedulerOption = None,
) -> None:
    """Count the words of each type and medium. Input without stretches is annotated first."""
    if plot and plot.suffix.lower() not in _PLOT_SUFFIXES:
        raise UsageError(f"{plot}: a plot needs one of the suffixes {', '.join(_PLOT_SUFFIXES)}.")
    thresholds = tuple(sorted(options.parse_thresholds(threshold).items()))
    reading = ReadOptions(format=input_format, encoding=encoding, text_column=text_column)
    runner = Runner(Annotator(engine, thresholds, keep=True), reading, jobs, scheduler)
    sources, kind = find_sources(inputs), None if by == "document" else by
    path, tables = options.output_path(output), _find_tables(sources, output)
    protect_inputs(sources, filter(None, [path, plot, *tables.values()]))
    books: list[list[Count]] = []

    def rows(documents: list[_Counted]) -> Iterator[Count]:
        for document in documents:
            if plot:
                books.append(document.drawn)
            yield from document.rows

    finish = partial(count, kind, len(sources) == 1)
    with closing(runner.run(sources, finish, distinct_ids=not tables)) as results:
        if tables:
            for result in results:
                _write_counts(rows(result.value), tables[result.source])
        else:
            _write_counts((row for result in results for row in rows(result.value)), path)
    if plot and books:
        from spacy_stwr.analysis.plots import write_plot

        with atomic_file(plot) as stream:
            write_plot(books, kind, stream, plot.suffix.lower()[1:])
    if runner.failures:
        raise typer.Exit(1)
