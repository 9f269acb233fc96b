"""The `stats` command."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from spacy_stwr.analysis import groups
from spacy_stwr.analysis.groups import Group, Grouping, Key, in_order
from spacy_stwr.analysis.shares import CATEGORIES, COLUMNS, Count, Coverage
from spacy_stwr.cli import options
from spacy_stwr.cli.batch.annotator import Annotator, Characters, Stretches
from spacy_stwr.cli.batch.corpus import Corpus, Document
from spacy_stwr.cli.batch.runner import Runner
from spacy_stwr.cli.counting.breakdown import Breakdown
from spacy_stwr.cli.counting.job import Job, Row
from spacy_stwr.cli.counting.terminal import count_terminal_columns, percent, print_table
from spacy_stwr.cli.options import UsageError
from spacy_stwr.formats import ReadOptions
from spacy_stwr.formats.tables.metadata import heading, meta_cell
from spacy_stwr.schema import MEDIA, TYPES, Record

_WIDE = 100  # A terminal with this many columns has room for the media.


class _Counted(NamedTuple):
    """A document's rows for the table, and its slices for a plot of that document alone."""

    rows: list[Count]
    slices: list[Count]


def count(kind: str | None, levels: Sequence[int], is_sliced: bool, record: Record) -> _Counted:
    coverage = Coverage(record, levels)
    rows = coverage.by_section(kind) if kind else [coverage.whole()]
    return _Counted(rows, coverage.by_slice() if is_sliced else rows)


def _print_documents(columns: Sequence[str], rows: Iterable[Row]) -> None:
    shown = [name for name in CATEGORIES if name not in MEDIA or count_terminal_columns() >= _WIDE]
    meta = columns[len(COLUMNS) :]

    def cells(row: Row) -> list[str]:
        texts = [row["section"] or row["document"], *(str(row[name] or "") for name in meta)]
        return [*texts, f"{row['words']:,}", *(percent(row[f"{name}_share"]) for name in shown)]

    names = ["% of words", *meta, "words", *(name.replace("_", "\n") for name in shown)]
    lines = ((row["section"] and row["document"], cells(row)) for row in rows)
    print_table(names, lines, texts=1 + len(meta))


def _print_groups(columns: Sequence[str], rows: Iterable[Row]) -> None:
    keys = columns[: -len(groups.COLUMNS)]

    def cell(row: Row, name: str) -> str:
        share, low, high = (percent(row[f"{name}_{unit}"]) for unit in ("share", "low", "high"))
        return f"{share}\n{low}–{high}" if low else share

    def cells(row: Row) -> list[str]:
        shares = (cell(row, name) for name in TYPES)
        return [*(row[key] for key in keys), f"{row['documents']:,}", *shares]

    names = [*keys, "documents", *(name.replace("_", "\n") + " %" for name in TYPES)]
    print_table(names, ((None, cells(row)) for row in rows), texts=len(keys))


def _count_documents(job: Job, kind: str | None, levels: Sequence[int]) -> None:
    meta = {heading(column, COLUMNS): column for column in job.corpus.meta}
    books: list[list[Count]] = []
    slices: list[Count] = []

    def rows(documents: Iterator[Document[_Counted]]) -> Iterator[Row]:
        for _, known, counted, *_ in documents:
            if job.plot:
                books.append(counted.rows)
                slices[:] = counted.slices
            cells = {name: meta_cell(known, column) for name, column in meta.items()}
            yield from (row.to_row() | cells for row in counted.rows)

    is_sliced = bool(job.plot) and len(job.sources) == 1 and not kind
    for path, documents in job.batches(partial(count, kind, levels, is_sliced)):
        job.write_rows([*COLUMNS, *meta], rows(documents), path, _print_documents, meta=meta)
    if books:
        from spacy_stwr.analysis.plots.shares import draw

        job.write_plot(partial(draw, books if len(books) > 1 else [slices], kind))


def _count_groups(job: Job, breakdown: Breakdown, levels: Sequence[int]) -> None:
    for path, documents in job.batches(partial(count, None, levels, False)):
        found: dict[Key, Group] = {}
        for document in documents:
            group = found.setdefault(key := breakdown.key(document), Group(key))
            group.counts += document.value.rows
            group.years.append(tuple(Grouping(n).year(document.meta) for n in breakdown.names))
        breakdown.report()
        ordered = [found[key] for key in sorted(found, key=in_order)]
        rows = (dict(zip(breakdown.columns, g.key, strict=True)) | g.to_row() for g in ordered)
        columns = [*breakdown.columns, *groups.COLUMNS]
        job.write_rows(columns, rows, path, _print_groups, meta=breakdown.meta)
        if job.plot:
            from spacy_stwr.analysis.plots.groups import draw_groups

            job.write_plot(partial(draw_groups, ordered, breakdown.names))


def stats(
    inputs: options.InputsArgument,
    output: options.TableOption = "-",
    to: options.TableFormatOption = None,
    by: options.ByOption = "document",
    plot: Annotated[
        Path | None,
        typer.Option(
            "--plot", metavar="FILE", help="Also plot the shares, as a .png, .svg or .pdf file."
        ),
    ] = None,
    metadata: options.MetadataOption = None,
    meta: options.MetaOption = None,
    group: options.GroupOption = None,
    level: options.LevelOption = None,
    engine: options.EngineOption = options.DEFAULT_ENGINE,
    llm: options.LlmOption = None,
    llm_url: options.LlmUrlOption = None,
    threshold: options.ThresholdOption = None,
    input_format: options.FromOption = None,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
    split: options.SplitOption = None,
    jobs: options.JobsOption = 1,
    scheduler: options.SchedulerOption = None,
    force: options.ForceOption = False,
) -> None:
    """Count how much of each text is speech, thought or writing, by type and medium.

    Texts that are not annotated yet are annotated first.
    """
    kind = options.section_kind(by, group)
    if group and meta:
        raise UsageError("--meta cannot be combined with --group. To add a column, repeat --group.")
    annotator = Annotator(
        engine,
        options.pair_thresholds(threshold),
        Stretches.WHERE_MISSING,
        Characters.NEVER,
        llm=llm,
    )
    reading = ReadOptions(input_format, encoding, text_column, split)
    runner = Runner(annotator, reading, jobs, scheduler)
    breakdown = Breakdown(group or (), taken=groups.COLUMNS)
    corpus = Corpus(runner, options.read_metadata(metadata), meta or (), breakdown.groups, force)
    job = Job("stats", corpus, inputs, output, to=to, plot=plot, is_summary=bool(group))
    if group:
        _count_groups(job, breakdown, level or ())
    else:
        _count_documents(job, kind, level or ())
    job.end()
