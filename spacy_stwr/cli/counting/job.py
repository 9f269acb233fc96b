"""What the counting commands share: their inputs, and where their tables and figures go."""

import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import typer

from spacy_stwr.analysis.completeness import check_countable
from spacy_stwr.cli import options
from spacy_stwr.cli.batch.corpus import Corpus, Document
from spacy_stwr.cli.batch.outputs import can_write, open_output
from spacy_stwr.cli.batch.sources import Source, distinct_names
from spacy_stwr.cli.console import print_note
from spacy_stwr.cli.counting.terminal import print_rows
from spacy_stwr.cli.options import UsageError
from spacy_stwr.formats import atomic_file, write_table
from spacy_stwr.formats.registry import XLSX, is_workbook
from spacy_stwr.schema import DIRECT, THOUGHT, Record

T = TypeVar("T")
Row = Mapping[str, Any]
Counted = dict[str, Any]

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def name_documents(first: Document, count: int) -> str:
    """The title for a figure of `count` documents."""
    return f"{count:,} documents" if count > 1 else str(first.meta.get("title") or first.id)


def choose_counted(types: Sequence[str] | None, media: Sequence[str] | None) -> Counted:
    """The types and media that `cast` and `network` count, as keyword arguments."""
    if not types and THOUGHT in (media or ()):
        print_note(
            "Only direct stretches are counted, but most thought has another type. To count all "
            "of it, add --type direct --type indirect --type free_indirect --type reported."
        )
    return {"types": types or [DIRECT], "media": media or []}


def _check_and_measure(
    measure: Callable[[Record], T], types: Collection[str], media: Collection[str], record: Record
) -> T:
    check_countable(record, types, media)
    return measure(record)


class Job:
    """One run of a counting command. It checks all paths before any work is done.

    In a folder, each result is called NAME.COMMAND.SUFFIX. The suffix is that of the format `to`,
    or else of the first of the `formats`. If `is_summary`, there is one result for all inputs.
    """

    def __init__(
        self,
        command: str,
        corpus: Corpus,
        inputs: Iterable[str],
        output: str,
        *,
        plot: Path | None = None,
        to: str | None = None,
        formats: Sequence[str] = options.TABLE_FORMATS,
        is_summary: bool = False,
    ) -> None:
        if plot and plot.suffix.lower() not in _PLOT_SUFFIXES:
            known = ", ".join(_PLOT_SUFFIXES)
            raise UsageError(f"{plot}: the name of a plot must end in one of {known}.")
        self.corpus, self.plot, self.sources = corpus, plot, corpus.find_sources(inputs)
        self._path, self._to = options.output_path(output), to
        options.check_terminal(to, self._path)
        suffixes = [f".{name}" for name in ([to] if to else formats)]
        self._path_by_source: dict[Source, Path] = {}
        if (path := self._path) and options.is_folder(output):
            if is_summary:
                raise UsageError(
                    f"{output}: this is a folder, but the totals are written as one table. Give a "
                    "file name with -o."
                )
            names = zip(self.sources, distinct_names(self.sources), strict=True)
            self._path_by_source = {s: path / f"{name}.{command}{suffixes[0]}" for s, name in names}
        elif path and path.suffix.lower() not in (*suffixes, ""):
            raise UsageError(
                f"{path}: {command} writes {' or '.join(s[1:].upper() for s in suffixes)}. The "
                f"file name must end in {' or '.join(suffixes)}."
            )
        single = [file for file in (None if self._path_by_source else path, plot) if file]
        corpus.protect(self.sources, [*single, *self._path_by_source.values()])
        for file in single:
            corpus.check_output(file)

    def batches(
        self,
        measure: Callable[[Record], T],
        types: Collection[str] = (),
        media: Collection[str] = (),
    ) -> Iterator[tuple[Path | None, Iterator[Document[T]]]]:
        """Yield each output path with its documents. If every input fails, yield nothing.

        `types` and `media` say what is counted. If they are empty, everything is.
        """
        runner, paths, check = self.corpus.runner, self._path_by_source, self.corpus.check_output
        sources = [s for s in self.sources if not paths or can_write(runner, check, paths[s])]
        measure = partial(_check_and_measure, measure, types, media)
        with closing(self.corpus.run(sources, measure, distinct_ids=not paths)) as results:
            for first in results:
                if paths:
                    yield paths[first.source], iter(first.value)
                else:
                    yield self._path, (d for r in chain([first], results) for d in r.value)

    def write_rows(
        self,
        columns: Sequence[str],
        rows: Iterable[Row],
        path: Path | None,
        show: Callable[[Sequence[str], Iterable[Row]], None] = print_rows,
        *,
        meta: Collection[str] = (),
    ) -> None:
        """Write the table to a file or a pipe. In a terminal, print it with `show` instead."""
        if path is None and sys.stdout.isatty():
            show(columns, rows)
        else:
            as_workbook = self._to == XLSX or is_workbook(path)
            with open_output(path) as stream:
                write_table(columns, rows, stream, as_workbook=as_workbook, meta=meta)

    def write_plot(self, draw: Callable[[], Any]) -> None:
        from spacy_stwr.analysis.plots.style import write_figure

        if self.plot:
            with atomic_file(self.plot) as stream:
                write_figure(draw, stream, self.plot)

    def end(self) -> None:
        if self.corpus.runner.failures:
            raise typer.Exit(1)
