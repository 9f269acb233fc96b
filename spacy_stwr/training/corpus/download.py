"""Fetch exactly the corpus files that the split list names, and verify them."""

import csv
import hashlib
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from spacy_stwr.errors import InputError

# Many of the news articles' names have characters that Windows forbids.
_PLAIN = re.compile(r"[\w./-]+", re.ASCII)


@dataclass(frozen=True)
class Entry:
    """A row of the split list."""

    path: str
    split: str
    sha256: str
    part: str = ""

    @property
    def local(self) -> str:
        """The file's path in the download. A name that is not plain is replaced."""
        if _PLAIN.fullmatch(self.path):
            return self.path
        return f"{self.split}/{self.sha256[:16]}{PurePosixPath(self.path).suffix}"


def read_split(path: Path) -> list[Entry]:
    try:
        with path.open(encoding="utf-8", newline="") as file:
            return [Entry(**row) for row in csv.DictReader(file, delimiter="\t")]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except TypeError as error:
        raise InputError(
            f"{path}: the columns must be path, split, sha256 and perhaps part."
        ) from error


def _fault(entry: Entry, file: Path) -> str | None:
    if not file.is_file():
        return f"{file}: this file of the corpus is missing."
    if (found := hashlib.sha256(file.read_bytes()).hexdigest()) != entry.sha256:
        return f"{file}: wrong checksum: the split list has {entry.sha256}, the file {found}."
    return None


def verify(entries: list[Entry], folder: Path) -> None:
    """Raise an InputError that names the first file that is missing or differs."""
    for entry in entries:
        if fault := _fault(entry, folder / entry.local):
            raise InputError(fault)


def _store(entry: Entry, content: bytes, folder: Path) -> None:
    (folder / entry.local).parent.mkdir(parents=True, exist_ok=True)
    (folder / entry.local).write_bytes(content)


def _fetch(entries: list[Entry], source: str, commit: str, folder: Path) -> None:
    """A repository may be over a gigabyte, so take one commit, and of that the listed files."""
    if shutil.which("git") is None:
        raise InputError(f"{source}: the download needs git. Install it, or name a local copy.")

    def git(*arguments: str, lines: str = "") -> bytes:
        command = ["git", "-C", str(folder), *arguments]
        done = subprocess.run(command, input=lines.encode(), capture_output=True, check=False)
        if done.returncode:
            cause = " ".join(done.stderr.decode(errors="replace").split())
            raise InputError(f"{source}: git {arguments[0]} failed: {cause}")
        return done.stdout

    git("init", "--quiet")
    # Converted line ends would fail the checksums on Windows.
    git("config", "core.autocrlf", "false")
    git("config", "remote.origin.url", source)
    if all(entry.local == entry.path for entry in entries):
        patterns = "".join(f"/{entry.path}\n" for entry in entries)
        git("sparse-checkout", "set", "--no-cone", "--stdin", lines=patterns)
        git("fetch", "--quiet", "--depth", "1", "--filter=blob:none", "origin", commit)
        git("checkout", "--quiet", "--force", commit)
    else:
        git("fetch", "--quiet", "--depth", "1", "origin", commit)
        for entry in entries:
            _store(entry, git("cat-file", "blob", f"FETCH_HEAD:{entry.path}"), folder)


def download(entries: list[Entry], source: str, commit: str, folder: Path) -> None:
    """Fill `folder` from a git URL or from a local copy, unless it is complete already."""
    if not any(_fault(entry, folder / entry.local) for entry in entries):
        return
    folder.mkdir(parents=True, exist_ok=True)
    if Path(source).is_dir():
        for entry in entries:
            if fault := _fault(entry, Path(source, entry.path)):
                raise InputError(fault)
            _store(entry, Path(source, entry.path).read_bytes(), folder)
    else:
        _fetch(entries, source, commit, folder)
    verify(entries, folder)
