"""What `cast --texts` writes: a file for each character, named as stylo expects."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from spacy_stwr.analysis.speakers import collect_speech
from spacy_stwr.cli.batch.corpus import Corpus, Document, NameList
from spacy_stwr.cli.batch.outputs import open_output
from spacy_stwr.cli.batch.sources import Source
from spacy_stwr.cli.console import print_warning
from spacy_stwr.cli.counting.job import Counted, Job
from spacy_stwr.cli.options import UsageError
from spacy_stwr.formats.writing import check_writable
from spacy_stwr.schema import Record

# In bytes, for each of a name's two parts. Most file systems allow 255 in all.
_LONGEST = 100

Batches = Iterator[tuple[Path | None, Iterator[Document]]]


def _as_file_name(name: str, unsafe: str) -> str:
    words = re.sub(unsafe, "-", unicodedata.normalize("NFC", name))
    return words.encode()[:_LONGEST].decode(errors="ignore").strip("-.") or "unnamed"


class _SpeechFiles:
    """stylo reads a file's class up to the first underscore, so names must not contain one."""

    def __init__(self, folder: Path, corpus: Corpus, sources: Sequence[Source]) -> None:
        if folder.exists() and not folder.is_dir():
            raise UsageError(f"{folder}: --texts needs a folder, but a file of that name exists.")
        check_writable(folder / "_.txt")
        self._folder, self._corpus, self._sources = folder, corpus, sources
        self._written: set[str] = set()
        self._documents: set[str] = set()

    def write(self, document: str, speeches: Iterable[tuple[str, str]]) -> None:
        self._documents.add(ending := _as_file_name(document, r"[^\w.]+") + ".txt")
        for character, text in speeches:
            start = _as_file_name(character, r"[\W_]+")
            names = (f"{start}{f'-{n}' * (n > 1)}_{ending}" for n in count(1))
            name = next(name for name in names if name.casefold() not in self._written)
            self._written.add(name.casefold())
            if (path := self._folder / name).exists():
                self._corpus.protect(self._sources, [path])
                self._corpus.check_output(path)
            with open_output(path) as stream:
                stream.write(text.encode(errors="replace"))

    def report(self) -> None:
        """Warn about leftover files. After a change to the cast, they would repeat speeches."""
        names = (path.name for path in sorted(self._folder.glob("*_*.txt")))
        earlier = (name for name in names if name.casefold() not in self._written)
        if stale := NameList(n for n in earlier if n.partition("_")[2] in self._documents):
            print_warning(
                f"{self._folder}: these files are left from an earlier run, and you should delete "
                f"them: {stale}."
            )


def _with_speech(count: Callable, counted: Counted, record: Record) -> tuple[Any, Any]:
    return count(record), collect_speech(record, **counted)


def batches_with_texts(job: Job, counted: Counted, texts: Path | None, count: Callable) -> Batches:
    """Yield the job's batches. If `texts` is a folder, also write the speech files to it."""
    count = partial(count, **counted)
    if not texts:
        yield from job.batches(count, **counted)
        return
    files = _SpeechFiles(texts, job.corpus, job.sources)

    def write(document: Document) -> Document:
        files.write(document.id, document.value[1])
        return document._replace(value=document.value[0])

    for path, documents in job.batches(partial(_with_speech, count, counted), **counted):
        yield path, map(write, documents)
    files.report()
