"""List the input files in a folder. An unpacked EPUB counts as one book."""

import io
import os
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from spacy_stwr.errors import InputError, StwrWarning
from spacy_stwr.formats.inputs import MAX_BYTES, TOO_LARGE, InputFile, ReadOptions
from spacy_stwr.formats.registry import INPUT_FORMATS, XLSX, format_by_suffix
from spacy_stwr.formats.tables.csv_reader import name_our_table
from spacy_stwr.formats.tables.workbook_reader import lacks_texts

EPUB_CONTAINER = "META-INF/container.xml"
_SUFFIXES_LISTED = 5
# This many characters of a CSV's first line are enough to recognise our own tables.
_HEADER = 1000
_MEDIA = {".jpg", ".jpeg", ".png", ".gif", ".webp", ".mp3", ".mp4", ".m4a", ".otf", ".ttf"}


def is_unpacked_book(path: Path) -> bool:
    """Apple Books keeps every EPUB as a folder."""
    return os.path.isfile(path / EPUB_CONTAINER)  # noqa: PTH113  (Path raises without permission)


def pack_book(folder: Path) -> bytes:
    """An unpacked EPUB as an archive, without its pictures, sounds and fonts."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        # Parts that are named by a ZipInfo have no time, so the same book gives the same bytes.
        archive.writestr(zipfile.ZipInfo("mimetype"), "application/epub+zip")
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder).as_posix().encode(errors="replace").decode()
            if path.is_file() and name != "mimetype" and path.suffix.lower() not in _MEDIA:
                if stream.tell() + path.stat().st_size > MAX_BYTES:
                    raise InputError(f"{folder}: {TOO_LARGE}")
                archive.writestr(zipfile.ZipInfo(name), path.read_bytes())
    return stream.getvalue()


def _is_our_csv(path: Path) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        return bool(name_our_table(re.split(r'[,;\t"]', stream.readline(_HEADER))))


def _find_format(path: Path, text_column: str | None) -> str | None:
    """A file's format, or None for our own tables and for workbooks without texts."""
    format = format_by_suffix(path, INPUT_FORMATS)
    with suppress(OSError):
        if format == "csv" and path.is_file() and _is_our_csv(path):
            return None
        if format == XLSX and path.is_file() and path.stat().st_size <= MAX_BYTES:
            file = InputFile(str(path), path.read_bytes(), ReadOptions(text_column=text_column))
            return None if lacks_texts(file) else format
    return format


def _walk(folder: Path, text_column: str | None) -> Iterator[tuple[Path, str | None]]:
    """Each visible file and unpacked book, with its format."""
    for top, folders, files in os.walk(folder):
        if is_unpacked_book(Path(top)):
            yield Path(top), "epub"
            folders[:] = files = []
        folders[:] = [name for name in folders if not name.startswith((".", "~$"))]
        for path in (Path(top, name) for name in files if not name.startswith((".", "~$"))):
            yield path, _find_format(path, text_column)


def _list_wanted(format: str | None) -> set[str]:
    usual = {name for name, entry in INPUT_FORMATS.items() if entry.in_folders}
    return {format} if format and format in INPUT_FORMATS.keys() - usual else usual


def find_files(
    folder: Path, format: str | None = None, text_column: str | None = None
) -> list[Path]:
    """The inputs in and below a folder, sorted. An unpacked EPUB is one, and may be `folder`.

    Web pages and PDF count only if `format` names them, and then nothing else does. Hidden files
    and folders, Office's lock files, our own tables and workbooks without texts are left out.
    """
    wanted = _list_wanted(format)
    return sorted(path for path, found in _walk(folder, text_column) if found in wanted)


def warn_of_others(
    folder: Path,
    format: str | None,
    is_known: Callable[[Path], bool] = lambda path: False,
    text_column: str | None = None,
) -> None:
    """Warn how many visible files `find_files` skips, not counting those that are `is_known`."""
    wanted = _list_wanted(format)
    others = [
        (p, found)
        for p, found in _walk(folder, text_column)
        if found not in wanted and not is_known(p)
    ]
    if not others:
        return
    suffixes = Counter(path.suffix.lower() or "no suffix" for path, _ in others)
    kinds = ", ".join(suffix for suffix, _ in suffixes.most_common(_SUFFIXES_LISTED))
    special = sorted({found for _, found in others if found} - _list_wanted(None))
    calls = " or ".join(f"--from {name}" for name in special)
    count = "1 file is" if len(others) == 1 else f"{len(others):,} files are"
    advice = "To read such a file, name it as an input" + (f", or use {calls}." if calls else ".")
    warnings.warn(StwrWarning(f"{folder}: {count} skipped ({kinds}). {advice}"), stacklevel=1)
