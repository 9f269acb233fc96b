"""Record how each file in an output folder was made, so that a later run can resume."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from spacy_stwr.errors import OutputError

FILE_NAME = ".stwr-journal"


def find_checksum(path: Path | None) -> str | None:
    """The SHA-256 of a regular file, or None if there is none to read."""
    with suppress(OSError):
        if path and path.is_file():
            with path.open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()
    return None


class Journal:
    """One line per result: its name, its cache key, and the checksum of its content.

    The cache key is a checksum of the input and the settings. Lines are only appended, and the last
    line for a name counts. If a killed run left a line incomplete or missing, that result is simply
    made again.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._entries: dict[str, tuple[str, str]] = {}
        line = b"\n"
        with suppress(FileNotFoundError), (folder / FILE_NAME).open("rb") as lines:
            for line in lines:
                with suppress(ValueError, TypeError):
                    name, cache_key, checksum = json.loads(line)
                    self._entries[name] = (cache_key, checksum)
        self._pending = "" if line.endswith(b"\n") else "\n"

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def is_current(self, name: str, cache_key: str) -> bool:
        """Whether the result was made with this cache key, and has not changed since."""
        saved_key, checksum = self._entries.get(name, (None, None))
        return saved_key == cache_key and checksum == find_checksum(self._folder / name)

    def add(self, name: str, cache_key: str, content: bytes) -> None:
        entry = (cache_key, hashlib.sha256(content).hexdigest())
        if self._entries.get(name) == entry:
            return
        path = self._folder / FILE_NAME
        try:
            with path.open("ab") as stream:
                stream.write(f"{self._pending}{json.dumps([name, *entry])}\n".encode())
        except OSError as error:
            raise OutputError(f"{path}: cannot be written: {error.strerror}.") from error
        self._pending = ""
