"""Pass records to a format's writer, and write files atomically."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import Any, BinaryIO

from spacy_stwr.errors import OutputError
from spacy_stwr.formats.registry import OUTPUT_FORMATS, is_workbook, output_format
from spacy_stwr.schema import Record


def _find_obstacle(path: Path) -> str | None:
    if path.is_dir():
        return "it is a folder"
    if path.is_file():
        # Respect a read-only mode, even if we have the permission to override it.
        if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            return "it is write-protected"
        try:
            path.open("r+b").close()
        except PermissionError:
            return (
                "another program, such as Excel, has it open, or you do not have permission to "
                "change it"
            )
    elif path.exists():
        return None  # A device or a named pipe.
    folder = next((above for above in path.resolve().parents if above.exists()), Path())
    if not folder.is_dir():
        return f"{folder} is not a folder"
    return None if os.access(folder, os.W_OK) else f"the folder {folder} is write-protected"


@contextmanager
def _explaining_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"{path}: cannot be written: {error.strerror or error}.") from error


def check_writable(path: Path) -> None:
    """Raise an OutputError if `atomic_file` could not put a file here. Nothing is changed."""
    with _explaining_errors(path):
        if obstacle := _find_obstacle(path):
            raise OutputError(f"{path}: cannot be written: {obstacle}.")


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".stwr-{token_hex(8)}.tmp")
    try:
        with draft.open("xb") as stream:
            yield stream
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """Open a file that appears at `path` only if the block ends without an exception.

    Missing folders are made. A device or named pipe is written to directly.
    """
    check_writable(path)
    with _explaining_errors(path):
        is_special = path.exists() and not path.is_file()
        with path.open("wb") if is_special else _replacing(path.resolve()) as stream:
            yield stream


def write_stream(
    records: Iterable[Record],
    stream: BinaryIO,
    format: str,
    path: Path | None = None,
    **options: Any,
) -> None:
    """Write records to an open stream, which stays open. An OSError is left to the caller.

    A table becomes a workbook if the stream's `path` is named like one. `options` go to the writer.
    """
    entry = OUTPUT_FORMATS[format]
    if entry.is_table and is_workbook(path):
        options["as_workbook"] = True
    entry.load_writer()(records, stream, **options)


def write_records(records: Iterable[Record], path: Path, *, format: str | None = None) -> None:
    """Write records to one file, in the given format or else the one that its suffix implies."""
    format = output_format(path, format)
    with atomic_file(path) as stream:
        write_stream(records, stream, format, path)
