"""Hands the inputs to a pool, and yields their results in the order of the inputs."""

import hashlib
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from spacy_stwr.cli.batch.annotator import Annotator
from spacy_stwr.cli.batch.cluster import Cluster
from spacy_stwr.cli.batch.processes import Processes, count_cores
from spacy_stwr.cli.batch.sources import Source, find_aliases
from spacy_stwr.cli.batch.tasks import File, Pool, Task, ThisProcess, as_failure, group_records
from spacy_stwr.cli.console import ProgressBar, print_error, progress_bar
from spacy_stwr.cli.options import UsageError
from spacy_stwr.engines.storage import shipped_names
from spacy_stwr.errors import PipelineError, StwrError
from spacy_stwr.formats import ReadOptions
from spacy_stwr.schema import Record

T = TypeVar("T")

# The number of pending tasks per worker. It keeps a worker busy while we wait for an earlier,
# longer task, and it limits how much is held in memory.
TASKS_AHEAD = 4
# A larger file may hold many documents, which are then shared out among the workers.
MAX_TASK_BYTES = 10_000_000
MAX_TASK_CHARACTERS = 200_000
# The system kills a process that uses too much memory. To protect the main process, a larger input
# is opened in a separate one.
MAX_SAFE_BYTES = 3_000_000


class Result(NamedTuple, Generic[T]):
    source: Source
    checksum: str  # Of the input's bytes.
    value: T


@dataclass(eq=False)
class _Input:
    """An input that is being processed. `parts` collects the results of its tasks.

    `local_pool` does whatever is not sent to the workers, such as reading a file to split it.
    """

    source: Source
    local_pool: Pool = field(default_factory=ThisProcess)
    checksum: str = ""
    is_split: bool = False
    expected: int = 1
    parts: list[Any] = field(default_factory=list)

    def convert(self, content: File | list[Record], finish: Callable) -> Any:
        """Read a file or finish records, without annotating. An error is returned."""
        task = Task(self.source.name, content, copy, finish)
        return self.local_pool.submit(task, lambda share: None)()


def _group(records: list[Record], workers: int) -> list[list[Record]]:
    total = sum(len(record.text) for record in records)
    return group_records(records, min(total / (workers * TASKS_AHEAD), MAX_TASK_CHARACTERS))


@dataclass
class Runner:
    """Reads and annotates inputs. Failures are reported on standard error and counted."""

    annotator: Annotator
    options: ReadOptions
    jobs: int = 1
    scheduler: str | None = None
    failures: int = 0

    def __post_init__(self) -> None:
        if self.scheduler and self.jobs != 1:
            raise UsageError("Use either --jobs or --scheduler, not both.")
        if self.scheduler and self.annotator.llm:
            raise UsageError(
                "--llm cannot be combined with --scheduler, because the language model's server "
                "does the work. Use --jobs instead."
            )
        # Another machine may have different weights, and those in a folder may be retrained.
        if self.scheduler or self.annotator.engine not in shipped_names():
            self.annotator = self.annotator.pinned()

    def fail(self, error: StwrError) -> None:
        print_error(str(error))
        self.failures += 1

    def run(
        self,
        sources: Sequence[Source],
        finish: Callable[[list[Record]], T],
        *,
        distinct_ids: bool = False,
    ) -> Generator[Result[T], None, None]:
        """Yield what `finish` makes of each input's annotated records. Close it after use.

        `finish` runs in the workers, so it must be a function that pickle can find.
        `distinct_ids` keeps files of the same name apart in an output that they share.
        """
        if not sources:
            return
        aliases = find_aliases(sources) if distinct_ids else {}
        with (
            closing(self._open_pool()) as pool,
            closing(Processes(1)) as isolated,
            progress_bar("Annotating") as bar,
        ):
            self.annotator.print_notice(partial(self._measure_sent, sources, isolated))
            for item in self._complete(sources, aliases, finish, pool, isolated, bar):
                value = self._join(item, finish)
                if isinstance(value, StwrError):
                    self.fail(value)
                else:
                    with bar.hidden():
                        yield Result(item.source, item.checksum, value)

    def _measure_sent(self, sources: Sequence[Source], isolated: Pool) -> list[int]:
        """The lengths of the texts for the language model. Unreadable inputs are reported later."""
        lengths = []
        for source in sources:
            with suppress(StwrError):
                file = File.of(source, self.options)
                item = _Input(
                    source, isolated if len(file.data) > MAX_SAFE_BYTES else ThisProcess()
                )
                found = item.convert(file, self.annotator.measure_sent)
                lengths += found if isinstance(found, list) else []
        return lengths

    def _open_pool(self) -> Pool:
        if self.scheduler:
            return Cluster(self.scheduler)
        jobs = self.jobs or count_cores()
        return Processes(jobs) if jobs > 1 else ThisProcess()

    def _complete(
        self,
        sources: Sequence[Source],
        aliases: dict[Source, str],
        finish: Callable,
        pool: Pool,
        isolated: Pool,
        bar: ProgressBar,
    ) -> Iterator[_Input]:
        """Yield each input when all of its tasks are done."""
        total = sum(source.size for source in sources)
        waiting: deque[tuple[_Input, Callable[[], Any], Callable[[float], None]]] = deque()

        def collect(leave: int) -> Iterator[_Input]:
            while len(waiting) > leave:
                item, wait, report = waiting.popleft()
                item.parts.append(wait())
                if isinstance(item.parts[-1], PipelineError):
                    raise item.parts[-1]
                report(1)
                if len(item.parts) == item.expected:
                    yield item

        for source in sources:
            item, workers, size = _Input(source), pool.size(), source.size
            # A worker reads and writes a whole file, unless that would leave others without work.
            item.is_split = workers > 0 and size > min(total / (2 * workers), MAX_TASK_BYTES)
            try:
                file = File.of(source, self.options, aliases.get(source))
                item.local_pool = isolated if len(file.data) > MAX_SAFE_BYTES else item.local_pool
                tasks = self._plan(item, file, finish, workers)
            except Exception as error:
                failure = as_failure(source.name, error)
                waiting.append((item, partial(lambda f: f, failure), bar.part(size / total)))
                continue
            item.expected = len(tasks)
            while tasks:
                report = bar.part(size / total / item.expected)
                wait = (pool if workers else item.local_pool).submit(tasks.popleft(), report)
                waiting.append((item, wait, report))
                yield from collect(pool.size() * TASKS_AHEAD)
        yield from collect(0)

    def _plan(self, item: _Input, file: File, finish: Callable, workers: int) -> deque[Task]:
        item.checksum = hashlib.sha256(file.data).hexdigest()
        whole = Task(file.name, file, self.annotator, finish)
        if not item.is_split:
            return deque([whole])
        if isinstance(records := item.convert(file, list), StwrError):
            raise records
        return deque(replace(whole, content=g, finish=list) for g in _group(records, workers))

    def _join(self, item: _Input, finish: Callable[[list[Record]], T]) -> T | StwrError:
        parts, item.parts = item.parts, []
        if failures := [part for part in parts if isinstance(part, StwrError)]:
            return failures[0]
        if not item.is_split:
            return parts[0]
        return item.convert([record for part in parts for record in part], finish)
