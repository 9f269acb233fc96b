"""The pipeline of a process, loaded once."""

import hashlib
import threading
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from spacy.language import Language

from spacy_stwr.engines.storage import find_weights, shipped_names
from spacy_stwr.errors import PipelineError
from spacy_stwr.loading import is_trained_pipeline, load
from spacy_stwr.records import to_doc, to_record
from spacy_stwr.schema import SPANS_KEY, VERSION, Record

# spaCy keeps every word that it has seen. Past this many, new ones are dropped after each text.
MAX_VOCABULARY = 100_000
# The threads of a Dask worker share one pipeline, which is not safe to use from two at once.
_LOCK = threading.Lock()


def find_fingerprint(engine: str) -> str:
    """A checksum of this release's number and of the files of an engine or trained pipeline."""
    folder = Path(engine) if is_trained_pipeline(engine) else find_weights(engine)
    checksum = hashlib.sha256(VERSION.encode())
    for path in sorted(folder.rglob("*"), key=Path.as_posix):
        if path.is_file() and not path.name.startswith("."):
            with path.open("rb") as stream:
                checksum.update(hashlib.file_digest(stream, "sha256").digest())
    return checksum.hexdigest()


@lru_cache(maxsize=1)
def _load(
    engine: str, thresholds: tuple[tuple[str, float], ...], fingerprint: str | None
) -> Language:
    if fingerprint and fingerprint != find_fingerprint(engine):
        raise PipelineError(
            f"A worker has other weights for {engine!r}, or another release of spacy-stwr, than "
            "this command. Install the same everywhere."
        )
    return load(engine, thresholds=dict(thresholds))


@dataclass(frozen=True)
class Annotator:
    """Annotates records. It holds only settings, so it is cheap to send to a worker.

    With `keep`, a record that has stretches stays as it is. With a `fingerprint`, weights that
    have another are refused.
    """

    engine: str
    thresholds: tuple[tuple[str, float], ...] = ()
    keep: bool = False
    fingerprint: str | None = None

    def pinned(self) -> "Annotator":
        """The same settings, for exactly the weights that are here now, from any directory."""
        if self.fingerprint:
            return self
        engine = (
            self.engine if self.engine in shipped_names() else str(Path(self.engine).absolute())
        )
        return replace(self, engine=engine, fingerprint=find_fingerprint(engine))

    def __call__(self, record: Record) -> Record:
        if self.keep and record.stretches is not None:
            return record
        with _LOCK:
            nlp = _load(self.engine, self.thresholds, self.fingerprint)
            with nlp.memory_zone() if len(nlp.vocab) > MAX_VOCABULARY else nullcontext():
                result = to_record(nlp(to_doc(replace(record, stretches=None), nlp)))
        if result.stretches is None:
            raise PipelineError(
                f"{self.engine}: this pipeline does not set doc.spans[{SPANS_KEY!r}]. It needs "
                f"'stwr_classifier', or a span categorizer with spans_key = {SPANS_KEY!r}."
            )
        return result
