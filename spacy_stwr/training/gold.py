"""What may be learned from and scored: checked passages and real gold, but no model's output."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from spacy_stwr.analysis.completeness import is_partly_marked
from spacy_stwr.corrections.manual import find_language_model, is_predicted, is_reviewed
from spacy_stwr.errors import InputError, StwrWarning
from spacy_stwr.formats import ReadOptions, find_files
from spacy_stwr.formats.duplicates import read_all
from spacy_stwr.schema import CAST_LAYERS, MEDIUM, NONFACTUAL, ROLES, SELECTION, SPAN, Record

# In a trained pipeline's meta.json: the language models whose labels it has learned from.
MODEL_LABELLED = "model_labelled"


def find_objection(record: Record) -> str | None:
    """Why no part of a record is gold, if that is so."""
    selection = record.provenance.get(SELECTION, "")
    if record.stretches is None:
        return "has no spans"
    if is_reviewed(record):
        return None if record.checked else "is a review, but no text in it is checked"
    if is_predicted(record):
        return "is a model's output, of which nothing is checked"
    if any(option in selection for option in ("--level", "--character", "--medium")):
        return f"was filtered with {selection}"
    return "marks only some of its speeches" if is_partly_marked(record) else None


def with_gold_layers(record: Record) -> Record:
    """In a corrected record, a layer that nobody has set by hand holds only a model's guesses.

    `review` cannot edit frames, cues, speaker mentions or nonfactual, so those are never gold.
    """
    manual = {name for stretch in record.stretches or () for name in stretch.manual}
    is_corrected = SPAN in manual or record.deleted is not None
    unseen = {MEDIUM, NONFACTUAL, *ROLES, *CAST_LAYERS} - manual if is_corrected else set()
    return replace(record, annotated=tuple(n for n in record.annotated if n not in unseen))


def as_model_labelled(record: Record) -> Record:
    """A language model's output as something to learn from: its characters, and nothing else."""
    return replace(record, annotated=CAST_LAYERS, checked=[(0, len(record.text))])


def list_labelling_models(records: Iterable[Record]) -> list[str]:
    """The language models behind those records that come from `as_model_labelled`."""
    names = (find_language_model(r) for r in records if r.annotated == CAST_LAYERS)
    return sorted(set(filter(None, names)))


def read_labelled(paths: Sequence[Path], options: ReadOptions) -> list[tuple[Path, Record]]:
    """The documents of files and folders. Where a text has a review, only that comes."""
    files = [file for path in paths for file in (find_files(path) if path.is_dir() else [path])]
    if not files:
        raise InputError(f"{', '.join(map(str, paths))}: there are no documents here.")
    return list(read_all(files, options, keep_conflicts=True))


def filter_gold(documents: Iterable[tuple[Path, Record]]) -> list[Record]:
    """The records that have gold. Each file with others gets a warning."""
    gold: list[Record] = []
    objections: dict[tuple[Path, str], list[str]] = {}
    for path, record in documents:
        if objection := find_objection(record):
            objections.setdefault((path, objection), []).append(record.id)
        else:
            gold.append(with_gold_layers(record))
    for (path, objection), (id, *others) in objections.items():
        more = f", and so are {len(others):,} more" if others else ""
        cause = f"document {id!r} {objection}. It is not gold, and is left out{more}."
        warnings.warn(StwrWarning(f"{path}: {cause}"), stacklevel=1)
    return gold


def choose_gold(documents: Sequence[tuple[Path, Record]]) -> list[Record]:
    """Like `filter_gold`, but it is an error if no record has gold."""
    if all(objections := [find_objection(record) for _, record in documents]):
        path, record = documents[0]
        others = " The other documents have no gold either." * (len(documents) > 1)
        raise InputError(
            f"{path}: document {record.id!r} {objections[0]}, so it is not gold.{others} In "
            "`spacy-stwr review`, mark each passage that you have corrected as checked."
        )
    return filter_gold(documents)
