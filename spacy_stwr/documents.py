"""Files to Docs and Docs to files, as the command line does it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from spacy_stwr.errors import InputError
from spacy_stwr.formats import (
    ReadOptions,
    atomic_file,
    find_files,
    output_format,
    read_records,
    write_records,
)
from spacy_stwr.formats.docbin import write_docs
from spacy_stwr.formats.tables.csv_writer import stretch_rows
from spacy_stwr.records import to_doc, to_record


def read(
    path: str | Path,
    nlp: Language,
    *,
    format: str | None = None,
    encoding: str | None = None,
    text_column: str | None = None,
) -> Iterator[Doc]:
    """Yield the documents of a file, or of all files in and below a folder, tokenized by `nlp`.

    No component runs: pass the Docs to `nlp.pipe`. Stretches that a file holds are kept.
    """
    path = Path(path)
    files = find_files(path) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path}: the folder holds no file in an input format.")
    for file in files:
        for record in read_records(file, ReadOptions(format, encoding, text_column)):
            yield to_doc(record, nlp)


def write(docs: Doc | Iterable[Doc], path: str | Path, *, format: str | None = None) -> None:
    """Write Docs to one file, in the format that is named or that its suffix stands for."""
    docs, path = [docs] if isinstance(docs, Doc) else docs, Path(path)
    if output_format(path, format) == "spacy":
        # A record would leave behind what other components have added to the Docs.
        with atomic_file(path) as stream:
            write_docs(docs, stream)
    else:
        records = (to_record(doc, default_id=f"document-{n}") for n, doc in enumerate(docs, 1))
        write_records(records, path, format=format)


def to_rows(doc: Doc) -> list[dict[str, Any]]:
    """One dict for each stretch, with the columns of the `csv` format."""
    return list(stretch_rows(to_record(doc, default_id="document-1")))
