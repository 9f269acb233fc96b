"""Find the inputs of a run, and give each a unique name."""

import os
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from spacy_stwr.cli.options import UsageError
from spacy_stwr.errors import InputError
from spacy_stwr.formats import find_files, read_data
from spacy_stwr.formats.folders import warn_of_others
from spacy_stwr.formats.inputs import MAX_BYTES

STDIN = "stdin"


@dataclass(frozen=True, slots=True)
class Source:
    """A file, or standard input if `path` is None.

    `relative_path` is the path below the folder that the user gave, or else the file's name.
    `skipped` has the numbers of the documents that a review in another input replaces. If this file
    is a review that replaces a TEI edition, `edition` is the path of that edition.
    """

    path: Path | None
    relative_path: PurePath
    skipped: frozenset[int] = frozenset()
    edition: Path | None = None
    _buffer: list[bytes] = field(default_factory=list, compare=False, repr=False)

    @property
    def name(self) -> str:
        return str(self.path or STDIN)

    def status(self) -> os.stat_result | None:
        try:
            return self.path.stat() if self.path else os.fstat(sys.stdin.fileno())
        except (OSError, ValueError):
            return None

    @property
    def size(self) -> int:
        """In bytes, and 1 where that is not known."""
        return max(status.st_size, 1) if (status := self.status()) else 1

    @property
    def is_stream(self) -> bool:
        """Whether it can be read only once."""
        return self.path is None or self.path.is_fifo() or self.path.is_char_device()

    def read(self) -> bytes:
        """Read the bytes, up to just over the size limit, so a reader can refuse a larger input."""
        if not self.is_stream:
            return self._read()
        if not self._buffer:
            self._buffer.append(self._read())
        return self._buffer[0]

    def _read(self) -> bytes:
        if self.path:
            return read_data(self.path)
        try:
            return sys.stdin.buffer.read(MAX_BYTES + 1)
        except OSError as error:
            raise InputError(f"{self.name}: cannot be read: {error.strerror}.") from error


def find_sources(
    inputs: Iterable[str],
    format: str | None = None,
    text_column: str | None = None,
    *,
    is_result: Callable[[Path], bool] = lambda path: False,
) -> list[Source]:
    """List each input once, in the order given. In folders, earlier results are skipped.

    A missing file or an empty folder stays in the list, and fails when it is read.
    """
    sources: dict[str | None, Source] = {}
    for given in inputs:
        path = Path(given)
        if given == "-":
            sources[None] = Source(None, PurePath(STDIN))
        elif not given:
            raise UsageError("The name of an input is empty.")
        else:
            files = find_files(path, format, text_column) if path.is_dir() else []
            if files:
                warn_of_others(path, format, is_result, text_column)
            for file in [file for file in files if not is_result(file)] or [path]:
                relative_path = (
                    PurePath(path.name or "_") if file == path else file.relative_to(path)
                )
                sources.setdefault(os.path.realpath(file), Source(file, relative_path))
    return list(sources.values())


def _fold(name: str) -> str:
    """macOS and Windows treat names as equal if they differ only in case or Unicode form."""
    return unicodedata.normalize("NFC", name).casefold()


def _with_folders(source: Source, count: int) -> str:
    folders = Path(os.path.realpath((source.path or Path(STDIN)).parent)).parts[1:]
    return source.relative_path.with_name(
        "-".join([*folders[-count:], source.relative_path.stem])
    ).as_posix()


def distinct_names(sources: Sequence[Source]) -> list[str]:
    """Each source's relative path without its suffix, made unique.

    Equal names are told apart by the suffix (effi.txt, effi.xml), else by the folders (a-effi,
    b-effi), else by a number.
    """
    namings: list[Callable[[Source], str]] = [
        lambda source: source.relative_path.with_suffix("").as_posix(),
        lambda source: source.relative_path.as_posix(),
        lambda source: _with_folders(source, 1),
        lambda source: _with_folders(source, 2),
    ]
    names: dict[int, str] = {}
    taken: set[str] = set()
    for naming in namings:
        candidates = {i: naming(source) for i, source in enumerate(sources) if i not in names}
        counts = Counter(map(_fold, candidates.values()))
        for index, name in candidates.items():
            if counts[_fold(name)] == 1 and _fold(name) not in taken:
                names[index] = name
                taken.add(_fold(name))
    number = 0
    for index, source in enumerate(sources):
        while index not in names:
            number += 1
            if _fold(name := f"{namings[0](source)}-{number}") not in taken:
                names[index] = name
    return [names[index] for index in range(len(sources))]


def find_aliases(sources: Sequence[Source]) -> dict[Source, str]:
    """Distinct names for those sources whose documents would get the same id."""
    counts = Counter(source.relative_path.stem for source in sources)
    return {
        source: name.encode(errors="replace").decode()
        for source, name in zip(sources, distinct_names(sources), strict=True)
        if counts[source.relative_path.stem] > 1
    }


def protect_inputs(sources: Iterable[Source], outputs: Iterable[Path]) -> None:
    """Raise a UsageError if an output is one of the inputs, under whatever name."""
    statuses = filter(None, (source.status() for source in sources))
    inputs = {(status.st_dev, status.st_ino) for status in statuses}
    for path in outputs:
        if path.is_file() and ((status := path.stat()).st_dev, status.st_ino) in inputs:
            raise UsageError(
                f"{path}: this file is an input and would be overwritten. Choose another output "
                "path."
            )
