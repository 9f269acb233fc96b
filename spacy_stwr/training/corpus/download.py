"""Fetch exactly the corpus files that the split list names, and verify them."""

import csv
import hashlib
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from spacy_stwr.errors import InputError


@dataclass(frozen=True)
class Entry:
    """A row of the split list."""

    path: str
    part: str
    split: str
    sha256: str


def read_split(path: Path) -> list[Entry]:
    try:
        with path.open(encoding="utf-8", newline="") as file:
            return [Entry(**row) for row in csv.DictReader(file, delimiter="\t")]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except TypeError as error:
        raise InputError(f"{path}: the columns must be path, part, split and sha256.") from error


def _fault(entry: Entry, folder: Path) -> str | None:
    file = folder / entry.path
    if not file.is_file():
        return f"{file}: this file of the corpus is missing."
    if (found := hashlib.sha256(file.read_bytes()).hexdigest()) != entry.sha256:
        return f"{file}: wrong checksum: the split list has {entry.sha256}, the file {found}."
    return None


def verify(entries: list[Entry], folder: Path) -> None:
    """Raise an InputError that names the first file that is missing or differs."""
    for entry in entries:
        if fault := _fault(entry, folder):
            raise InputError(fault)


def _check_out(entries: list[Entry], source: str, commit: str, folder: Path) -> None:
    """The repository is over a gigabyte, so take one commit, and of that the listed files."""
    if shutil.which("git") is None:
        raise InputError(f"{source}: the download needs git. Install it, or name a local copy.")
    patterns = "".join(f"/{entry.path}\n" for entry in entries)
    for arguments in [
        ["init", "--quiet"],
        # Converted line ends would fail the checksums on Windows.
        ["config", "core.autocrlf", "false"],
        ["config", "remote.origin.url", source],
        ["sparse-checkout", "set", "--no-cone", "--stdin"],
        ["fetch", "--quiet", "--depth", "1", "--filter=blob:none", "origin", commit],
        ["checkout", "--quiet", "--force", commit],
    ]:
        command = ["git", "-C", str(folder), *arguments]
        done = subprocess.run(command, input=patterns.encode(), capture_output=True, check=False)
        if done.returncode:
            cause = " ".join(done.stderr.decode(errors="replace").split())
            raise InputError(f"{source}: git {arguments[0]} failed: {cause}")


def download(entries: list[Entry], source: str, commit: str, folder: Path) -> None:
    """Fill `folder` from a git URL or from a local copy, unless it is complete already."""
    if not any(_fault(entry, folder) for entry in entries):
        return
    folder.mkdir(parents=True, exist_ok=True)
    if Path(source).is_dir():
        verify(entries, Path(source))
        for entry in entries:
            (folder / entry.path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(Path(source, entry.path), folder / entry.path)
    else:
        _check_out(entries, source, commit, folder)
    verify(entries, folder)
