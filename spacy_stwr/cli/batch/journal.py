"""What each file of an output folder was made from, so that a later run can resume."""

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
    """A line for each result: its name, and checksums of its recipe and of its own bytes.

    Lines are only appended, and the last for a name counts. A line that a kill cut short or
    prevented merely has its result made again.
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
        """Whether this result was made by this recipe, and has not changed since."""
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
