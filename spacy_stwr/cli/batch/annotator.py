"""Annotate records with a pipeline that each process loads only once."""

import hashlib
import threading
import warnings
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from spacy_stwr.analysis.cast_merging import apply_cast_file, has_characters
from spacy_stwr.analysis.completeness import is_partly_marked
from spacy_stwr.cli import llm_notice
from spacy_stwr.cli.console import progress_bar
from spacy_stwr.corrections.comparing import find_losses
from spacy_stwr.corrections.manual import (
    confirm_checked,
    find_language_model,
    has_corrections,
    is_predicted,
    is_reviewed,
    without_corrections,
    without_results,
)
from spacy_stwr.engines.storage import SHIPPED, Weights, find_weights, shipped_names
from spacy_stwr.errors import InputError, PipelineError, StwrWarning
from spacy_stwr.formats.tables.cast_file import CastFile
from spacy_stwr.formats.tables.tsv_layers import is_from_tsv
from spacy_stwr.loading import is_trained_pipeline, load, load_characters
from spacy_stwr.pipeline.characters import FACTORY as CHARACTERS_FACTORY
from spacy_stwr.pipeline.classifier import Classifier
from spacy_stwr.progress import reporting
from spacy_stwr.records import to_doc, to_record
from spacy_stwr.schema import SPANS_KEY, VERSION, Record

# spaCy stores every word it has seen. Above this size, new words are dropped after each batch.
MAX_VOCABULARY = 100_000
# The threads of a Dask worker share one pipeline, which is not safe to use from two at once.
_LOCK = threading.Lock()
_NO_PARAGRAPHS = (
    "TSV stores neither paragraphs nor characters, so the speakers are found again, and less "
    "accurately than in the original text. Use the original text, or a result in JSON Lines."
)
_PARTIAL = (
    "the markup of this file is partial: some quoted text is not inside any <said>. The engine "
    "adds the missing stretches."
)


class Stretches(Enum):
    """Which stretches to predict in a record that already has some."""

    KEPT = "none"
    WHERE_MISSING = "those that are clearly missing from the user's own markup"
    WHERE_UNDECIDED = "all that no person has decided"
    ALL = "all"


class Characters(Enum):
    """When to predict the characters."""

    NEVER = "never"
    WITH_NEW_STRETCHES = "with new stretches"
    WHERE_MISSING = "also for kept stretches that have none"
    ALWAYS = "for all kept stretches"


def find_fingerprint(engine: str) -> str:
    """A checksum of the package version, the engine's files and the character weights."""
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
            f"A worker has different weights for {engine!r}, or a different release of "
            "spacy-stwr. Install the same release and weights on every machine."
        )


@lru_cache(maxsize=1)
def _load(
    engine: str,
    thresholds: tuple[tuple[str, float], ...],
    characters: bool,
    llm: str | None,
    fingerprint: str | None,
) -> Language:
    _check_weights(engine, fingerprint)
    return load(
        engine, thresholds=dict(thresholds), characters=characters, llm=llm if characters else None
    )


@lru_cache(maxsize=1)
def _load_characters(engine: str, llm: str | None, fingerprint: str | None) -> Language:
    _check_weights(engine, fingerprint)
    return load_characters(engine, llm)


def _apply(component: Callable[[Doc], Doc], record: Record, doc: Doc) -> Doc:
    try:
        return component(doc)
    except InputError as error:
        raise InputError(f"document {record.id!r}: {error}") from None


def _run(nlp: Language, records: Sequence[Record], *, has_llm: bool) -> list[Record]:
    with nlp.memory_zone() if len(nlp.vocab) > MAX_VOCABULARY else nullcontext():
        docs = [to_doc(record, nlp) for record in records]
        for name, component in nlp.pipeline:
            # Skip this component if stretches are missing. The user did not add it, so its error
            # would mislead; `_annotate` reports the real cause.
            if name == CHARACTERS_FACTORY and any(SPANS_KEY not in doc.spans for doc in docs):
                continue
            # A language model takes nearly all of the time, so the bar shows its progress alone.
            shows_progress = not has_llm or name == CHARACTERS_FACTORY
            with (
                llm_notice.suppress_notice(has_llm),
                nullcontext() if shows_progress else reporting(None),
            ):
                # Another component's result may depend on its batch.
                docs = list(
                    component.pipe(docs)
                    if isinstance(component, Classifier)
                    else map(partial(_apply, component), records, docs)
                )
        return list(map(to_record, docs))


def _warn(record: Record, cause: str) -> None:
    warnings.warn(StwrWarning(f"{record.id}: {cause}"), stacklevel=1)


@dataclass(frozen=True)
class Annotator:
    """Annotates records. It holds only settings, so it is cheap to send to a worker.

    A `cast` is merged into the record's own, and the speakers that no person has set are then
    predicted again. They are also predicted again if `llm` is not the model that found them. If
    `fingerprint` is set, weights with a different fingerprint are refused.
    """

    engine: str
    thresholds: tuple[tuple[str, float], ...] = ()
    stretches: Stretches = Stretches.WHERE_UNDECIDED
    characters: Characters = Characters.WITH_NEW_STRETCHES
    cast: CastFile | None = None
    llm: str | None = None
    fingerprint: str | None = None

    def pinned(self) -> "Annotator":
        """The same settings, tied to the current weights and independent of the directory."""
        if self.fingerprint:
            return self
        engine = (
            self.engine if self.engine in shipped_names() else str(Path(self.engine).absolute())
        )
        return replace(self, engine=engine, fingerprint=find_fingerprint(engine))

    def describe(self) -> tuple[Any, ...]:
        """Every setting that affects a result. Paths are left out."""
        cast = self.cast and self.cast.checksum
        modes = (self.stretches.name, self.characters.name)
        return (self.pinned().fingerprint, self.thresholds, *modes, cast, self.llm)

    def measure_sent(self, records: Sequence[Record]) -> list[int]:
        """The lengths of the texts that will be sent to the language model."""
        return [len(record.text) for record in records if self._has_new_characters(record)]

    def print_notice(self, measure: Callable[[], list[int]]) -> None:
        llm_notice.print_notice(
            self.engine, self.llm, None if self.characters is Characters.NEVER else measure
        )

    def _needs_characters(self, kept: Record) -> bool:
        if self.characters is Characters.ALWAYS or (self.cast and self.cast.has_rows(kept)):
            return True
        is_other = self.llm is not None and self.llm != find_language_model(kept)
        return self.characters is Characters.WHERE_MISSING and (
            is_other or not has_characters(kept)
        )

    def _has_new_characters(self, record: Record) -> bool:
        if self._is_kept(record):
            return self._needs_characters(record)
        return self.characters is not Characters.NEVER

    def _is_llm_review(self, record: Record) -> bool:
        """Whether this review has a language model's speakers that should be kept.

        Predicting them again would either be less accurate or cost money again.
        """
        model, is_undecided = (
            find_language_model(record),
            self.stretches is Stretches.WHERE_UNDECIDED,
        )
        return is_undecided and is_reviewed(record) and bool(model) and self.llm in (None, model)

    def _is_kept(self, record: Record) -> bool:
        if self._is_llm_review(record):
            return True
        if record.stretches is None or self.stretches in (Stretches.WHERE_UNDECIDED, Stretches.ALL):
            return False
        return self.stretches is Stretches.KEPT or not is_partly_marked(record)

    def prepare(self, record: Record) -> Record:
        """The record as the pipeline gets it, with all manual work that the result will keep."""
        if self.stretches is Stretches.ALL:
            record = without_corrections(record)
        elif not self._is_kept(record):
            record = without_results(confirm_checked(record))
        elif self._needs_characters(record):
            record = confirm_checked(record)
        else:
            return record
        return apply_cast_file(record, self.cast) if self.cast else record

    def _add_characters(self, records: list[Record]) -> list[Record]:
        with _LOCK:
            nlp = _load_characters(self.engine, self.llm, self.fingerprint)
            return _run(nlp, records, has_llm=bool(self.llm))

    def _annotate(self, records: list[Record]) -> list[Record]:
        with_characters = self.characters is not Characters.NEVER
        with _LOCK:
            nlp = _load(self.engine, self.thresholds, with_characters, self.llm, self.fingerprint)
            results = _run(nlp, records, has_llm=bool(self.llm))
        for record, result in zip(records, results, strict=True):
            if result.stretches is None:
                raise PipelineError(
                    f"{self.engine}: this pipeline does not set doc.spans[{SPANS_KEY!r}]. It needs "
                    f"'stwr_classifier', or a span categorizer with spans_key = {SPANS_KEY!r}."
                )
            if is_predicted(result):
                continue
            # The stretches come from the user's own component, which may ignore corrections.
            result.provenance = {"package": VERSION, "weights": Weights.name}
            if has_corrections(record) and (loss := next(find_losses(record, result), None)):
                raise PipelineError(
                    f"{self.engine}: this pipeline does not keep manual work, such as {loss}. "
                    "Use another engine, or discard that work with --replace."
                )
        return results

    def _choose_work(self, record: Record) -> Callable[[list[Record]], list[Record]]:
        is_kept, has_new_characters = self._is_kept(record), self._has_new_characters(record)
        if has_new_characters and not self.llm and (model := find_language_model(record)):
            _warn(
                record,
                f"its speakers were found by {model}. Without --llm, they are found again.",
            )
        if self._is_llm_review(record) and not has_new_characters:
            _warn(
                record,
                "a language model found the speakers of this review, so it is kept as it is.",
            )
        if has_new_characters and is_from_tsv(record):
            _warn(record, _NO_PARAGRAPHS)
        if is_kept:
            return self._add_characters if has_new_characters else list
        if record.stretches and self.stretches is Stretches.WHERE_MISSING:
            _warn(record, _PARTIAL)
        return self._annotate

    def __call__(self, records: Sequence[Record]) -> list[Record]:
        """Annotate in batches. That is several times faster for short texts, with equal results."""
        runs = groupby(records, self._choose_work)
        return [done for work, run in runs for done in work(list(map(self.prepare, run)))]

    def run_with_progress(self, records: Sequence[Record]) -> list[Record]:
        """Annotate in this process, and show a progress bar."""
        self.print_notice(lambda: self.measure_sent(records))
        done = []
        with progress_bar("Annotating") as bar:
            for record in records:
                with bar.tracking(1 / len(records)):
                    done += self([record])
        return done
