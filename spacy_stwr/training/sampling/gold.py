"""Find and read labelled files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from spacy_stwr.errors import InputError
from spacy_stwr.formats import find_files, read_records
from spacy_stwr.records import to_doc
from spacy_stwr.schema import Record
from spacy_stwr.training.distillation.soft_labels import has_soft_labels
from spacy_stwr.training.gold import filter_gold


def find_parts(path: Path) -> dict[str, list[Path]]:
    """A file is one part. In a folder, each file and each subfolder is one."""
    parts: dict[str, list[Path]] = {}
    for file in find_files(path) if path.is_dir() else [path]:
        top = file.relative_to(path).parts[0] if file != path else file.name
        parts.setdefault(Path(top).stem, []).append(file)
    if not parts:
        raise InputError(f"{path}: this folder has no labelled files.")
    return parts


def list_files(paths: Iterable[Path]) -> list[Path]:
    """These files, and the files in these folders."""
    return [file for path in paths for files in find_parts(path).values() for file in files]


def read_gold(path: Path) -> Iterator[Record]:
    """The gold of a file, whose records must all have stretches, or else a teacher's labels."""
    records = list(read_records(path))
    if bare := next((record for record in records if record.stretches is None), None):
        raise InputError(
            f"{path}: document {bare.id!r} has no spans, so it cannot be used as gold."
        )
    yield from records if has_soft_labels(path) else filter_gold((path, r) for r in records)


def to_example(record: Record, nlp: Language) -> Example:
    return Example(nlp.tokenizer(record.text), to_doc(record, nlp))
