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
from spacy_stwr.cli.batch.outputs import can_write, open_output
from spacy_stwr.cli.batch.shelf import Document, Shelf
from spacy_stwr.cli.batch.sources import Source, distinct_names
from spacy_stwr.cli.console import print_note
from spacy_stwr.cli.counting.screen import print_rows
from spacy_stwr.cli.options import UsageError
from spacy_stwr.formats import atomic_file, write_table
from spacy_stwr.formats.registry import XLSX, is_workbook
from spacy_stwr.schema import DIRECT, THOUGHT, Record

T = TypeVar("T")
Row = Mapping[str, Any]
Counted = dict[str, Any]

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def name_documents(first: Document, count: int) -> str:
    """The title for a figure of so many documents."""
    return f"{count:,} documents" if count > 1 else str(first.meta.get("title") or first.id)


def choose_counted(types: Sequence[str] | None, media: Sequence[str] | None) -> Counted:
    """What --type and --medium leave for `cast` and `network` to count."""
    if not types and THOUGHT in (media or ()):
        print_note(
            "Only direct stretches are counted. Most thought is of other types: "
            "add --type direct --type indirect --type free_indirect --type reported."
        )
    return {"types": types or [DIRECT], "media": media or []}


def _measure_whole(
    measure: Callable[[Record], T], types: Collection[str], media: Collection[str], record: Record
) -> T:
    check_countable(record, types, media)
    return measure(record)


class Job:
    """Checks a call's paths before any work is done.

    In a folder, each input's result is NAME.command and the suffix of the format `to`, or else of
    the first of the `formats`. A job that `is_summary` has one result for all inputs.
    """

    def __init__(
        self,
        command: str,
        shelf: Shelf,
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
            raise UsageError(f"{plot}: a plot needs one of the suffixes {known}.")
        self.shelf, self.plot, self.sources = shelf, plot, shelf.find_sources(inputs)
        self._path, self._to = options.output_path(output), to
        options.check_terminal(to, self._path)
        suffixes = [f".{name}" for name in ([to] if to else formats)]
        self._apart: dict[Source, Path] = {}
        if (path := self._path) and options.is_folder(output):
            if is_summary:
                raise UsageError(f"{output}: groups go into one table. Name a file with -o.")
            names = zip(self.sources, distinct_names(self.sources), strict=True)
            self._apart = {s: path / f"{name}.{command}{suffixes[0]}" for s, name in names}
        elif path and path.suffix.lower() not in (*suffixes, ""):
            raise UsageError(
                f"{path}: {command} writes {' or '.join(s[1:].upper() for s in suffixes)}. "
                f"Give the file the suffix {' or '.join(suffixes)}."
            )
        single = [file for file in (None if self._apart else path, plot) if file]
        shelf.protect(self.sources, [*single, *self._apart.values()])
        for file in single:
            shelf.check_output(file)

    def batches(
        self,
        measure: Callable[[Record], T],
        types: Collection[str] = (),
        media: Collection[str] = (),
    ) -> Iterator[tuple[Path | None, Iterator[Document[T]]]]:
        """Each result's path, with its documents. If every input fails, there is none.

        `types` and `media` are those that are counted, where that is not all that a document has.
        """
        runner, apart, check = self.shelf.runner, self._apart, self.shelf.check_output
        sources = [s for s in self.sources if not apart or can_write(runner, check, apart[s])]
        measure = partial(_measure_whole, measure, types, media)
        with closing(self.shelf.run(sources, measure, distinct_ids=not apart)) as results:
            for first in results:
                if apart:
                    yield apart[first.source], iter(first.value)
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
        """A table for a file or a pipe, and what `show` prints for a terminal."""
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
        if self.shelf.runner.failures:
            raise typer.Exit(1)
