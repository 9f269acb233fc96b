"""The documents of one run, joined with the user's cast and metadata tables."""

import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any, Generic, NamedTuple, TypeVar

from spacy_stwr.analysis.cast_merging import find_matched_rows
from spacy_stwr.analysis.groups import Grouping
from spacy_stwr.cli.batch.runner import Result, Runner
from spacy_stwr.cli.batch.sources import Source, find_sources, protect_inputs
from spacy_stwr.cli.batch.tasks import File
from spacy_stwr.cli.console import print_warning
from spacy_stwr.cli.options import UsageError
from spacy_stwr.formats.duplicates import Superseded, find_superseded
from spacy_stwr.formats.protection import check_replaceable
from spacy_stwr.formats.splitting import find_origin
from spacy_stwr.formats.tables.cast_file import CastFile
from spacy_stwr.formats.tables.metadata import Metadata, find_unknown
from spacy_stwr.formats.tables.user_table import match_key
from spacy_stwr.formats.writing import check_writable
from spacy_stwr.schema import Record

T = TypeVar("T")


class NameList:
    """Counts names, and keeps the first few for a message."""

    def __init__(self, names: Iterable[str] = (), *, most: int = 8) -> None:
        self._first: list[str] = []
        self._most, self._count = most, 0
        for name in names:
            self.add(name)

    def add(self, name: str) -> None:
        self._count += 1
        self._first += [name] * (self._count <= self._most)

    def __len__(self) -> int:
        return self._count

    def __str__(self) -> str:
        more = self._count - len(self._first)
        return ", ".join(map(repr, self._first)) + (f" and {more:,} more" if more else "")


class Document(NamedTuple, Generic[T]):
    """A record's id and metadata, and the value that a worker computed from it.

    For a section that was split off, `book` is the id of the whole book.
    """

    id: str
    meta: dict[str, Any]
    value: T
    cast_rows: set[int]
    book: str | None


def _measure_all(
    measure: Callable[[Record], T], cast: CastFile | None, records: list[Record]
) -> list[Document[T]]:
    documents = []
    for record in records:
        rows, origin = find_matched_rows(record, cast) if cast else set(), find_origin(record)
        book = origin[0] if origin else None
        documents.append(Document(record.id, record.meta, measure(record), rows, book))
    return documents


def _report_cast(cast: CastFile, documents: set[str], matched: set[int]) -> None:
    unknown_ids = NameList()
    for document, rows in cast.rows.items():
        if document and document not in documents:
            unknown_ids.add(rows[0].document)
            continue
        for row in (row for row in rows if row.line not in matched):
            name = row.character.name
            print_warning(f"{cast.name}, line {row.line}: {name!r} matches nothing in the text.")
    if unknown_ids:
        print_warning(
            f"{cast.name}: there are rows for {unknown_ids}, but no input has such an id. To use "
            "a row for every text, leave its 'document' cell empty."
        )


@dataclass
class Corpus:
    """Finds and annotates the inputs, and warns about table rows that match no document.

    `meta` and `groups` are the metadata columns that the command needs. With `force`, an output may
    overwrite manual work.
    """

    runner: Runner
    metadata: Metadata | None = None
    meta: Sequence[str] = ()
    groups: Sequence[Grouping] = ()
    force: bool = False
    _keys: dict[str, None] = field(default_factory=dict)
    _unread: list[Source] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._keys |= dict.fromkeys(self.metadata.table.columns if self.metadata else ())

    def _tables(self) -> list[Path]:
        tables = (self.runner.annotator.cast, self.metadata and self.metadata.table)
        return [Path(table.name) for table in tables if table]

    def find_sources(
        self,
        inputs: Iterable[str],
        is_result: Callable[[Path], bool] = lambda path: False,
        *,
        keep_conflicts: bool = False,
    ) -> list[Source]:
        """Find the inputs, without the user's tables and without texts that a review replaces.

        `keep_conflicts` is passed on to `find_superseded`.
        """
        tables = {path.resolve() for path in self._tables()}
        sources = find_sources(
            inputs,
            self.runner.options.format,
            self.runner.options.text_column,
            is_result=lambda path: is_result(path) or path.resolve() in tables,
        )
        files = [source.path for source in sources if source.path]
        superseded = find_superseded(files, self.runner.options, keep_conflicts=keep_conflicts)
        left: list[Source] = []
        for source in sources:
            numbers, is_whole, edition = superseded.get(source.path or Path(), Superseded())
            (self._unread if is_whole else left).append(
                replace(source, skipped=numbers, edition=edition)
            )
        return left

    def protect(self, sources: Iterable[Source], outputs: Iterable[Path]) -> None:
        tables = (Source(path, PurePath()) for path in self._tables())
        protect_inputs([*sources, *self._unread, *tables], outputs)

    def check_output(
        self, path: Path, format: str = "", list_new: Callable[[], Iterable[Record]] = list
    ) -> None:
        """Raise an OutputError if the file cannot be written, or manual work would be lost."""
        check_writable(path)
        if not self.force:
            cast = self.runner.annotator.cast
            check_replaceable(
                path, format, list_new, has_new_cast=lambda r: bool(cast and cast.has_rows(r))
            )

    def _find_unknown(self) -> str | None:
        columns = [*self.meta, *(group.source(self._keys)[0] for group in self.groups)]
        return find_unknown(columns, self._keys)

    def read_ahead(self, sources: Sequence[Source]) -> Iterator[Record]:
        """Read the documents without annotating. Pipes are skipped: they can be read only once."""
        for source in (source for source in sources if not source.is_stream):
            with suppress(Exception):  # Errors are reported later, when the input is processed.
                yield from File.of(source, self.runner.options).read()

    def _check_columns(self, sources: Sequence[Source]) -> None:
        """Refuse an unknown column before the work starts. A pipe is only checked afterwards."""
        if not (problem := self._find_unknown()) or any(source.is_stream for source in sources):
            return
        record = None
        with warnings.catch_warnings(action="ignore"):
            for record in self.read_ahead(sources):
                self._keys |= dict.fromkeys(record.meta)
                if not (problem := self._find_unknown()):
                    return
        if record:
            raise UsageError(problem)

    def run(
        self,
        sources: Sequence[Source],
        measure: Callable[[Record], T],
        *,
        distinct_ids: bool,
        has_all_inputs: bool = True,
    ) -> Generator[Result[list[Document[T]]], None, None]:
        """Yield each input's documents. `measure` runs in the workers.

        Unused table rows are reported only if `has_all_inputs`, which --resume may turn off.
        """
        if has_all_inputs:
            self._check_columns(sources)
        cast = self.runner.annotator.cast
        without_row, in_cast, matched, is_empty = NameList(), set(), set(), True
        finish = partial(_measure_all, measure, cast)
        with closing(self.runner.run(sources, finish, distinct_ids=distinct_ids)) as results:
            for result in results:
                for id, meta, _, cast_rows, book in result.value:
                    if self.metadata and not self.metadata.join(id, meta, book):
                        without_row.add(id)
                    if cast:
                        in_cast |= cast.rows.keys() & {match_key(id), match_key(book or id)}
                    matched |= cast_rows
                    self._keys |= dict.fromkeys(meta)
                    is_empty = False
                yield result
        if self.metadata and without_row:
            print_warning(f"{self.metadata.table.name}: there is no row for {without_row}.")
        if is_empty or not has_all_inputs:
            return
        if problem := self._find_unknown():
            raise UsageError(problem)
        if self.metadata and (unused := NameList(self.metadata.list_unused())):
            print_warning(f"{self.metadata.table.name}: no document matches the row of {unused}.")
        if cast:
            _report_cast(cast, in_cast, matched)
