"""Filter the stretches of annotated records, and write them in the output format."""

import io
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from spacy_stwr.analysis.selection import Selection, find_named
from spacy_stwr.cli.batch.corpus import Corpus, Document, NameList
from spacy_stwr.cli.batch.runner import Result
from spacy_stwr.cli.batch.sources import Source
from spacy_stwr.cli.batch.tasks import as_failure
from spacy_stwr.cli.options import UsageError
from spacy_stwr.formats import write_stream
from spacy_stwr.formats.display.controls import PrintableStream
from spacy_stwr.schema import Record

_NAMES_LISTED = 60

Results = Generator[Result[list[Record]], None, None]


def render(format: str, records: list[Record]) -> bytes:
    write_stream(records, buffer := io.BytesIO(), format)
    return buffer.getvalue()


def _check_names(results: Iterator[Result[list[Record]]], names: Sequence[str]) -> Results:
    """Raise a UsageError for a name that is not in any cast.

    While a name is missing, the latest result is held back. So with a single input, nothing is
    written before the error.
    """
    missing, cast = list(names), dict[str, None]()
    waiting: list[Result[list[Record]]] = []
    for result in results:
        yield from waiting
        for record in result.value if missing else ():
            missing = [name for name in missing if not find_named(record.cast or (), name)]
            cast |= dict.fromkeys(character.name for character in record.cast or ())
        waiting = [result] if missing else []
        if not missing:
            yield result
    if waiting:
        known = NameList(cast, most=_NAMES_LISTED) or "empty"
        raise UsageError(f"No character is called {missing[0]!r}. The cast is {known}.")


@dataclass(frozen=True)
class Exporter:
    """Produces the output of `annotate`. `context` and `corpus.meta` add columns to a table."""

    corpus: Corpus
    format: str
    selection: Selection
    context: int | None = None

    def describe(self) -> tuple[Any, ...]:
        """Every setting that affects a result, for --resume."""
        runner, metadata = self.corpus.runner, self.corpus.metadata
        table = (metadata and metadata.table.checksum, tuple(self.corpus.meta), self.context)
        return (runner.annotator.describe(), runner.options, self.format, self.selection, table)

    def check_output(self, path: Path, sources: Sequence[Source]) -> None:
        """Check that no manual work would be lost. That depends on the inputs, not on a model."""
        prepared = map(self.corpus.runner.annotator.prepare, self.corpus.read_ahead(sources))
        self.corpus.check_output(path, self.format, lambda: map(self.selection.apply, prepared))

    def records(
        self, sources: Sequence[Source], *, distinct_ids: bool, has_all_inputs: bool = True
    ) -> Results:
        """Yield each input's records as they are to be written. Close it after use."""

        def choose(document: Document[Record]) -> Record:
            return self.selection.apply(replace(document.value, meta=document.meta))

        found = self.corpus.run(
            sources, copy, distinct_ids=distinct_ids, has_all_inputs=has_all_inputs
        )
        with closing(found):
            results = (Result(r.source, r.checksum, list(map(choose, r.value))) for r in found)
            yield from _check_names(results, self.selection.characters if has_all_inputs else ())

    def files(
        self, sources: Sequence[Source], *, has_all_inputs: bool
    ) -> Generator[Result[bytes], None, None]:
        """Yield the output file of each input.

        The workers render it, unless a filter, a cast or metadata has to be handled here.
        """
        corpus = self.corpus
        if not (
            self.selection
            or corpus.metadata
            or corpus.runner.annotator.cast
            or self._has_extra_columns
        ):
            yield from corpus.runner.run(sources, partial(render, self.format))
            return
        with closing(
            self.records(sources, distinct_ids=False, has_all_inputs=has_all_inputs)
        ) as results:
            for source, checksum, records in results:
                try:
                    self.write(records, buffer := io.BytesIO())
                except Exception as error:
                    corpus.runner.fail(as_failure(source.name, error))
                else:
                    yield Result(source, checksum, buffer.getvalue())

    @property
    def _has_extra_columns(self) -> bool:
        return self.context is not None or bool(self.corpus.meta)

    def write(self, records: Iterable[Record], stream: BinaryIO, path: Path | None = None) -> None:
        # The text writer escapes control characters itself, because it adds colours.
        if stream.isatty() and self.format != "text":
            stream = PrintableStream(stream)
        columns = (
            {"context": self.context, "meta": self.corpus.meta} if self._has_extra_columns else {}
        )
        write_stream(records, stream, self.format, path, **columns)
