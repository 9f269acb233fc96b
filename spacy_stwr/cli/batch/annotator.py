"""The pipeline of a process, loaded once."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from spacy.language import Language

from spacy_stwr.analysis.casting import has_characters, recast, without_results
from spacy_stwr.engines.storage import SHIPPED, find_weights, shipped_names
from spacy_stwr.errors import PipelineError
from spacy_stwr.formats.tables.cast_file import CastFile
from spacy_stwr.loading import is_trained_pipeline, load, load_characters
from spacy_stwr.pipeline.characters import FACTORY as CHARACTERS_FACTORY
from spacy_stwr.pipeline.classifier import Classifier
from spacy_stwr.records import to_doc, to_record
from spacy_stwr.schema import SPANS_KEY, VERSION, Record

# spaCy keeps every word that it has seen. Past this many, new ones are dropped after each step.
MAX_VOCABULARY = 100_000
# The threads of a Dask worker share one pipeline, which is not safe to use from two at once.
_LOCK = threading.Lock()


class Characters(Enum):
    """When characters are looked for."""

    NEVER = "never"
    WITH_NEW_STRETCHES = "with new stretches"
    WHERE_MISSING = "also for kept stretches that have none"
    ALWAYS = "for all kept stretches"


def find_fingerprint(engine: str) -> str:
    """A checksum of this release's number, an engine's or pipeline's files, and the characters'."""
    folder = Path(engine) if is_trained_pipeline(engine) else find_weights(engine)
    checksum = hashlib.sha256(VERSION.encode())
    for files in (folder.rglob("*"), SHIPPED.glob("character*/**/*")):
        for path in sorted(files, key=Path.as_posix):
            if path.is_file() and not path.name.startswith("."):
                with path.open("rb") as stream:
                    checksum.update(hashlib.file_digest(stream, "sha256").digest())
    return checksum.hexdigest()


def _check_weights(engine: str, fingerprint: str | None) -> None:
    if fingerprint and fingerprint != find_fingerprint(engine):
        raise PipelineError(
            f"A worker has other weights for {engine!r}, or another release of spacy-stwr, than "
            "this command. Install the same everywhere."
        )


@lru_cache(maxsize=1)
def _load(
    engine: str,
    thresholds: tuple[tuple[str, float], ...],
    characters: bool,
    fingerprint: str | None,
) -> Language:
    _check_weights(engine, fingerprint)
    return load(engine, thresholds=dict(thresholds), characters=characters)


@lru_cache(maxsize=1)
def _load_characters(engine: str, fingerprint: str | None) -> Language:
    _check_weights(engine, fingerprint)
    return load_characters(engine)


def _run(nlp: Language, records: Sequence[Record]) -> list[Record]:
    with nlp.memory_zone() if len(nlp.vocab) > MAX_VOCABULARY else nullcontext():
        docs = [to_doc(record, nlp) for record in records]
        for name, component in nlp.pipeline:
            # The user did not add this one, so it is not the one to blame for missing stretches.
            if name == CHARACTERS_FACTORY and any(SPANS_KEY not in doc.spans for doc in docs):
                continue
            # Another component's result may depend on its batch.
            docs = list(
                component.pipe(docs) if isinstance(component, Classifier) else map(component, docs)
            )
        return list(map(to_record, docs))


@dataclass(frozen=True)
class Annotator:
    """Annotates records. It holds only settings, so it is cheap to send to a worker.

    With `keep`, a record's stretches stay. A `cast` replaces the record's own, and has the
    characters decided anew. With a `fingerprint`, weights that have another are refused.
    """

    engine: str
    thresholds: tuple[tuple[str, float], ...] = ()
    keep: bool = False
    characters: Characters = Characters.WITH_NEW_STRETCHES
    cast: CastFile | None = None
    fingerprint: str | None = None

    def pinned(self) -> "Annotator":
        """The same settings, for exactly the weights that are here now, from any directory."""
        if self.fingerprint:
            return self
        engine = (
            self.engine if self.engine in shipped_names() else str(Path(self.engine).absolute())
        )
        return replace(self, engine=engine, fingerprint=find_fingerprint(engine))

    def describe(self) -> tuple[Any, ...]:
        """All that decides a result, and no path."""
        cast = self.cast and self.cast.checksum
        return (self.pinned().fingerprint, self.thresholds, self.keep, self.characters.name, cast)

    def _needs_characters(self, kept: Record) -> bool:
        if self.characters is Characters.ALWAYS or (self.cast and self.cast.group_rows(kept.id)):
            return True
        return self.characters is Characters.WHERE_MISSING and not has_characters(kept)

    def _recast(self, records: Iterable[Record]) -> list[Record]:
        return [recast(record, self.cast) if self.cast else record for record in records]

    def _add_characters(self, kept: Iterable[Record]) -> list[Record]:
        records = self._recast(kept)
        with _LOCK:
            return _run(_load_characters(self.engine, self.fingerprint), records)

    def _annotate(self, new: Iterable[Record]) -> list[Record]:
        records, characters = self._recast(map(without_results, new)), self.characters
        with _LOCK:
            nlp = _load(
                self.engine, self.thresholds, characters is not Characters.NEVER, self.fingerprint
            )
            results = _run(nlp, records)
        if any(result.stretches is None for result in results):
            raise PipelineError(
                f"{self.engine}: this pipeline does not set doc.spans[{SPANS_KEY!r}]. It needs "
                f"'stwr_classifier', or a span categorizer with spans_key = {SPANS_KEY!r}."
            )
        return results

    def _choose_work(self, record: Record) -> Callable[[Iterable[Record]], list[Record]]:
        if not self.keep or record.stretches is None:
            return self._annotate
        return self._add_characters if self._needs_characters(record) else list

    def __call__(self, records: Sequence[Record]) -> list[Record]:
        """Short texts go several times faster together, and get the same results as alone."""
        return [done for work, run in groupby(records, self._choose_work) for done in work(run)]
