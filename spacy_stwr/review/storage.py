"""The JSON Lines file of a review. It is locked, and outside changes are never overwritten."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

from filelock import Timeout

from spacy_stwr.cast import Character
from spacy_stwr.errors import OutputError
from spacy_stwr.formats import ReadOptions, atomic_file, read_records
from spacy_stwr.formats.jsonl.lines import encode_json
from spacy_stwr.formats.jsonl.objects import stretch_to_json, to_json
from spacy_stwr.formats.writing import check_writable
from spacy_stwr.locks import locked
from spacy_stwr.review.draft import Version
from spacy_stwr.schema import Record, Stretch


class LineEncoder:
    """Encodes a document's line as `write_jsonl` does, with a cache for unchanged parts."""

    def __init__(self, text: str) -> None:
        self._text = encode_json(text)
        # Each entry holds on to its stretch, so that no other can get the same id().
        self._cast: tuple[list[Character] | None, bytes] = (None, b"")
        self._spans: dict[tuple[int, int, bool], tuple[Stretch, bytes]] = {}

    def encode(self, version: Version) -> bytes:
        record, known, has_cast = version.record, self._spans, version.record.cast is not None
        self._spans = {}
        for stretch, level in zip(record.stretches or (), version.levels, strict=True):
            key = (id(stretch), level, has_cast)
            self._spans[key] = known.get(key) or (
                stretch,
                encode_json(stretch_to_json(stretch, level, has_cast=has_cast)),
            )
        is_same_cast = has_cast and record.cast is self._cast[0]
        data = to_json(
            replace(record, text="", stretches=[], cast=[] if is_same_cast else record.cast)
        )
        values = {key: encode_json(value) for key, value in data.items()}
        if is_same_cast:
            values["cast"] = self._cast[1]
        self._cast = (record.cast, values.get("cast", b""))
        values["text"] = self._text
        values["spans"] = b"[%b]" % b", ".join(span for _, span in self._spans.values())
        return b"{%b}\n" % b", ".join(b'"%b": %b' % (k.encode(), v) for k, v in values.items())


class ReviewFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._known = self._stamp()

    def _stamp(self) -> tuple[int, int] | None:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        return status.st_mtime_ns, status.st_size

    def read(self) -> list[Record]:
        """What an earlier review left, if there was one."""
        return list(read_records(self.path, ReadOptions(format="jsonl"))) if self._known else []

    def back_up(self) -> Path:
        """Copy the file to a new name, with a suffix that no command treats as an input."""
        names = (self.path.with_name(f"{self.path.name}.{number}.bak") for number in count(1))
        with atomic_file(copy := next(name for name in names if not name.exists())) as stream:
            stream.write(self.path.read_bytes())
        return copy

    def write(self, lines: list[bytes], *, if_changed: bool = False) -> None:
        """Return only when the lines are on the disk. Otherwise the file stays as it was."""
        if self._stamp() not in (self._known, None):
            raise OutputError(
                f"{self.path}: another program has changed this file. Start the review again to "
                "continue from its current contents."
            )
        # The file's time says which of two reviews is the later one, so only a change sets it.
        if if_changed and self._known and self.path.read_bytes() == b"".join(lines):
            return
        with atomic_file(self.path) as stream:
            stream.writelines(lines)
            stream.flush()
            os.fsync(stream.fileno())
        self._known = self._stamp()


@contextmanager
def open_review_file(path: Path) -> Iterator[ReviewFile]:
    """Open the file with an exclusive lock."""
    check_writable(path)
    target = path.resolve()
    lock, advice = (
        target.with_name(f".{target.name}.lock"),
        "Use -o to choose a file on a local drive.",
    )
    try:
        with locked(lock, path, advice, wait=False):
            yield ReviewFile(path)
    except Timeout:
        raise OutputError(
            f"{path}: another `spacy-stwr review` has this file open. Use its page, or stop it."
        ) from None
