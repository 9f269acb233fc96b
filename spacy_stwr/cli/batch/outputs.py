"""Write results to a folder with one file per input, or all to one file or stream."""

import errno
import hashlib
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from spacy_stwr.cli.batch.corpus import Corpus
from spacy_stwr.cli.batch.exporter import Exporter
from spacy_stwr.cli.batch.journal import FILE_NAME, Journal, find_checksum
from spacy_stwr.cli.batch.runner import Runner
from spacy_stwr.cli.batch.sources import Source, distinct_names
from spacy_stwr.cli.console import describe, print_note
from spacy_stwr.errors import OutputError
from spacy_stwr.formats import atomic_file, suffix_of
from spacy_stwr.formats.writing import check_writable
from spacy_stwr.schema import Record

# After one of these, no further result could be written either.
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS)


@contextmanager
def _clean_up_on_sigterm() -> Iterator[None]:
    """Turn SIGTERM into an exception, so that no temporary file is left behind."""
    if threading.current_thread() is not threading.main_thread():
        yield  # Only the main thread may handle signals.
        return
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """Open standard output, or a file that is written completely or not at all."""
    if path:
        with _clean_up_on_sigterm(), atomic_file(path) as stream:
            yield stream
        return
    try:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename:
            raise BrokenPipeError from error  # This is how Windows reports a closed pipe.
        raise OutputError(f"standard output: cannot be written: {describe(error)}.") from error


class _NoResultsError(Exception):
    """Every input failed, so an earlier file of the output's name must stay as it is."""


def write_to_file(exporter: Exporter, inputs: Iterable[str], path: Path | None) -> None:
    """Annotate the inputs into one file, or to standard output."""
    sources = exporter.corpus.find_sources(inputs, keep_conflicts=True)
    if path:
        exporter.corpus.protect(sources, [path])
        exporter.check_output(path, sources)

    def records(stream: BinaryIO) -> Iterator[Record]:
        for result in results:
            yield from result.value
            stream.flush()

    results = exporter.records(sources, distinct_ids=True)
    # The file is opened first, so that a wrong path shows before the work and not after it.
    with suppress(_NoResultsError), closing(results), open_output(path) as stream:
        if (first := next(rest := records(stream), None)) is None:
            raise _NoResultsError
        exporter.write(chain([first], rest), stream, path)


def _find_sources(
    corpus: Corpus, inputs: Sequence[str], folder: Path, journal: Journal, suffix: str
) -> list[Source]:
    """Find the inputs. If the output folder is inside an input folder, skip earlier results."""
    root = folder.resolve()
    is_input = any(Path(given).resolve() == root for given in inputs)

    def is_result(path: Path) -> bool:
        if not (path := path.parent.resolve() / path.name).is_relative_to(root):
            return False
        name = path.relative_to(root).as_posix()
        return name in journal and (name.endswith(suffix) or not is_input)

    return corpus.find_sources(inputs, is_result, keep_conflicts=True)


def can_write(runner: Runner, check: Callable[..., None], *arguments: Any) -> bool:
    """Run the check for one output. If it fails, report that and count the input as failed."""
    try:
        check(*arguments)
    except OutputError as error:
        runner.fail(error)
        return False
    return True


def write_to_folder(
    exporter: Exporter, inputs: Sequence[str], folder: Path, *, resume: bool
) -> None:
    """Annotate each input into a file of its own. `resume` skips those that are up to date."""
    runner, journal, suffix = exporter.corpus.runner, Journal(folder), suffix_of(exporter.format)
    sources = _find_sources(exporter.corpus, inputs, folder, journal, suffix)
    names = {s: name + suffix for s, name in zip(sources, distinct_names(sources), strict=True)}
    exporter.corpus.protect(sources, (folder / name for name in names.values()))
    folder.mkdir(parents=True, exist_ok=True)
    check_writable(folder / FILE_NAME)
    settings = exporter.describe()

    def cache_key(source: Source, checksum: str | None) -> str:
        related = sorted(source.skipped), find_checksum(source.edition)
        parts = (settings, source.relative_path.name, related, checksum)
        return hashlib.sha256(ascii(parts).encode()).hexdigest()

    if resume:
        for temporary in folder.rglob(
            ".stwr-*.tmp"
        ):  # `atomic_file` leaves these behind when the process is killed.
            temporary.unlink(missing_ok=True)
        sources = [
            source
            for source in sources
            if not journal.is_current(names[source], cache_key(source, find_checksum(source.path)))
        ]
        print_note(f"{len(names) - len(sources)} of {len(names)} results are up to date.")
    sources = [
        s for s in sources if can_write(runner, exporter.check_output, folder / names[s], [s])
    ]
    with closing(exporter.files(sources, has_all_inputs=len(sources) == len(names))) as results:
        for source, checksum, content in results:
            try:
                with atomic_file(folder / names[source]) as stream:
                    stream.write(content)
            except OutputError as error:
                if getattr(error.__cause__, "errno", None) in _DISK_ERRORS:
                    raise
                runner.fail(error)
            else:
                journal.add(names[source], cache_key(source, checksum), content)
