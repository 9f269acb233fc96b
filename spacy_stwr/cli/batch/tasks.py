"""The task that a worker gets, and the interface of a pool of workers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import Any, Protocol

from spacy_stwr.cli.batch.sources import Source
from spacy_stwr.cli.memory import is_out_of_memory
from spacy_stwr.errors import InputError, PipelineError, StwrError
from spacy_stwr.formats import ReadOptions, read_bytes, read_data
from spacy_stwr.formats.duplicates import with_edition
from spacy_stwr.interrupts import was_interrupted
from spacy_stwr.progress import reporting
from spacy_stwr.schema import Record

# Takes the share of a task that is done, from 0 to 1.
Report = Callable[[float], None]
_CHARACTERS_AT_A_TIME = 12_000


def group_records(records: list[Record], characters: float) -> list[list[Record]]:
    """Group consecutive records. A group ends as soon as it has this many characters."""
    groups: list[list[Record]] = []
    filled = characters
    for record in records:
        if filled >= characters:
            groups.append([])
            filled = 0
        groups[-1].append(record)
        filled += len(record.text)
    return groups


def as_failure(name: str, error: Exception) -> StwrError:
    """Turn any error, even a bug, into an InputError, so that the other inputs can continue."""
    if was_interrupted(error):
        raise KeyboardInterrupt
    if isinstance(error, StwrError):
        return InputError(str(error) if str(error).startswith(name) else f"{name}: {error}")
    if is_out_of_memory(error):
        return InputError(f"{name}: not enough memory. Split the file, or use fewer --jobs.")
    return InputError(f"{name}: failed unexpectedly: {type(error).__name__}: {error}")


@dataclass(frozen=True)
class File:
    """An input's bytes. `alias` replaces the file's name in the ids of its documents."""

    name: str
    data: bytes
    options: ReadOptions
    alias: str | None = None
    skipped: frozenset[int] = frozenset()
    edition: "File | None" = None

    @classmethod
    def of(cls, source: Source, options: ReadOptions, alias: str | None = None) -> "File":
        path = source.edition
        edition = cls(str(path), read_data(path), options) if path else None
        return cls(source.name, source.read(), options, alias, source.skipped, edition)

    def read(self) -> list[Record]:
        found = enumerate(read_bytes(self.data, self.name, self.options))
        records = [record for number, record in found if number not in self.skipped]
        records = with_edition(records, self.edition.read()) if self.edition else records
        stem = PurePath(self.name).stem
        for record in records:
            if self.alias and (record.id == stem or record.id.startswith((f"{stem}-", f"{stem}/"))):
                record.id = self.alias + record.id.removeprefix(stem)
        return records


@dataclass(frozen=True)
class Task:
    """Annotate a whole file or some of its records, and make the result of them with `finish`."""

    name: str
    content: File | list[Record]
    annotator: Callable[[list[Record]], list[Record]]
    finish: Callable[[list[Record]], Any]

    def run(self, report: Report = lambda share: None) -> Any:
        """Return the result, an InputError, or a PipelineError that would affect every task.

        Errors are returned, not raised, so that every kind of pool delivers them in the same way.
        """
        try:
            records = self.content.read() if isinstance(self.content, File) else self.content
            try:
                annotated = self._annotate(records, report)
            except PipelineError as error:
                return error
            return self.finish(annotated)
        except Exception as error:
            return as_failure(self.name, error)

    def _annotate(self, records: list[Record], report: Report) -> list[Record]:
        def watch(before: int, length: int, done: int, total: int) -> None:
            report((before + length * done / max(total, 1)) / characters)

        characters = sum(len(record.text) for record in records) or 1
        annotated, before = [], 0
        for group in group_records(records, _CHARACTERS_AT_A_TIME):
            length = sum(len(record.text) for record in group)
            with reporting(partial(watch, before, length)):
                annotated += self.annotator(group)
            before += length
            report(before / characters)
        return annotated

    def lost(self) -> InputError:
        return InputError(
            f"{self.name}: every worker that processed this input died, probably because it ran "
            "out of memory."
        )


class Pool(Protocol):
    def size(self) -> int:
        """The current number of workers. It is 0 if this process does the work itself."""

    def submit(self, task: Task, report: Report) -> Callable[[], Any]:
        """Start a task, and return a function that waits for its result."""

    def close(self) -> None:
        """Cancel the remaining tasks, and stop the processes that the pool has started."""


class ThisProcess:
    """The pool without workers."""

    def size(self) -> int:
        return 0

    def submit(self, task: Task, report: Report) -> Callable[[], Any]:
        return partial(task.run, report)

    def close(self) -> None:
        pass
