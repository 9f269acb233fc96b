"""What `cast --texts` writes: a file for each character, named as stylo expects."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from spacy_stwr.cli.batch.outputs import open_output
from spacy_stwr.cli.batch.shelf import Examples, Shelf
from spacy_stwr.cli.batch.sources import Source
from spacy_stwr.cli.console import print_warning
from spacy_stwr.cli.options import UsageError
from spacy_stwr.formats.writing import check_writable

# In bytes, for each of a name's two parts. Most file systems allow 255 in all.
_LONGEST = 100


def _spell(name: str, unsafe: str) -> str:
    words = re.sub(unsafe, "-", unicodedata.normalize("NFC", name))
    return words.encode()[:_LONGEST].decode(errors="ignore").strip("-.") or "unnamed"


class SpeechFiles:
    """stylo takes all before the first underscore for a file's class, so a character has none."""

    def __init__(self, folder: Path, shelf: Shelf, sources: Sequence[Source]) -> None:
        if folder.exists() and not folder.is_dir():
            raise UsageError(f"{folder}: --texts names a folder, but a file of that name exists.")
        check_writable(folder / "_.txt")
        self._folder, self._shelf, self._sources = folder, shelf, sources
        self._written: set[str] = set()
        self._documents: set[str] = set()

    def write(self, document: str, speeches: Iterable[tuple[str, str]]) -> None:
        self._documents.add(ending := _spell(document, r"[^\w.]+") + ".txt")
        for character, text in speeches:
            start = _spell(character, r"[\W_]+")
            names = (f"{start}{f'-{n}' * (n > 1)}_{ending}" for n in count(1))
            name = next(name for name in names if name.casefold() not in self._written)
            self._written.add(name.casefold())
            if (path := self._folder / name).exists():
                self._shelf.protect(self._sources, [path])
                self._shelf.check_output(path)
            with open_output(path) as stream:
                stream.write(text.encode(errors="replace"))

    def report(self) -> None:
        """After a change to the cast, an earlier file would count the same speeches twice."""
        names = (path.name for path in sorted(self._folder.glob("*_*.txt")))
        earlier = (name for name in names if name.casefold() not in self._written)
        if stale := Examples(n for n in earlier if n.partition("_")[2] in self._documents):
            print_warning(f"{self._folder}: delete what is left from an earlier run: {stale}.")
