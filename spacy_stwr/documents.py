"""Read and write Docs, and convert them to table rows, networks and HTML."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from hashlib import sha256
from io import BytesIO
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, BinaryIO, cast

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_stwr.analysis.completeness import check_countable
from spacy_stwr.errors import InputError, OutputError, PipelineError
from spacy_stwr.formats import (
    OUTPUT_FORMATS,
    ReadOptions,
    atomic_file,
    find_files,
    output_format,
    write_stream,
)
from spacy_stwr.formats.display.notebook import Html, to_html
from spacy_stwr.formats.docbin import write_docs
from spacy_stwr.formats.duplicates import read_all
from spacy_stwr.formats.folders import warn_of_others
from spacy_stwr.formats.protection import check_replaceable
from spacy_stwr.formats.tables.csv_writer import stretch_rows
from spacy_stwr.formats.tables.metadata import find_unknown
from spacy_stwr.records import to_doc, to_record
from spacy_stwr.schema import DIRECT, MEDIA, TYPES, Record

if TYPE_CHECKING:
    import networkx


def read(
    path: str | Path,
    nlp: Language,
    *,
    format: str | None = None,
    encoding: str | None = None,
    text_column: str | None = None,
    split: str | None = None,
) -> Iterator[Doc]:
    """Yield the documents of a file, or of all files in a folder and its subfolders.

    The Docs are only tokenized by `nlp`, so pass them to `nlp.pipe`. Stretches that a file contains
    are kept. If a folder has both a text and its review, only the review is read. With `split`,
    each section of that kind becomes a document.
    """
    path = Path(path)
    files = find_files(path, format, text_column) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path}: this folder contains no files in a supported input format.")
    if path.is_dir():
        warn_of_others(path, format, text_column=text_column)
    for _, record in read_all(files, ReadOptions(format, encoding, text_column, split)):
        yield to_doc(record, nlp)


def _write_docs(docs: Iterable[Doc], stream: BinaryIO, format: str, path: Path) -> None:
    if format == "spacy":
        # Converting to a record would lose what other components have added to the Docs.
        write_docs(docs, stream)
    else:
        records = (to_record(doc, default_id=f"document-{n}") for n, doc in enumerate(docs, 1))
        write_stream(records, stream, format, path)


def _has_own_cast(record: Record) -> bool:
    return any(character.manual for character in record.cast or ())


def write(
    docs: Doc | Iterable[Doc],
    path: str | Path | IO[Any],
    *,
    format: str | None = None,
    force: bool = False,
) -> None:
    """Write Docs to one file. Without `format`, the file's suffix determines the format.

    You can also pass an open file, in binary or text mode, and it stays open. A file that contains
    corrections is overwritten only if the Docs include all of them, or with `force`.
    """
    docs = [docs] if isinstance(docs, Doc) else docs
    if isinstance(path, str | PathLike):
        format = output_format(Path(path), format)
        rest, seen = iter(docs), list[Doc]()

        def list_new() -> Iterator[Record]:
            seen.extend(rest)
            return map(to_record, seen)

        if not force:
            check_replaceable(
                Path(path), format, list_new, has_new_cast=_has_own_cast, force_option="force=True"
            )
        with atomic_file(Path(path)) as stream:
            _write_docs(chain(seen, rest), stream, format, Path(path))
        return
    name = Path(str(getattr(path, "name", "the open file")))
    format = output_format(name, format)
    if not hasattr(path, "encoding"):
        _write_docs(docs, cast(BinaryIO, path), format, name)
    elif hasattr(path, "buffer"):
        # Bypass the text layer, which on Windows would change the encoding and the line endings.
        path.flush()
        _write_docs(docs, path.buffer, format, name)
    elif OUTPUT_FORMATS[format].is_binary:
        raise OutputError(f"The format {format!r} is binary. Open the file with the mode 'wb'.")
    else:
        _write_docs(docs, buffer := BytesIO(), format, name)
        path.write(buffer.getvalue().decode("utf-8-sig"))


def to_rows(
    doc: Doc | Iterable[Doc], *, context: int | None = None, meta: str | Sequence[str] = ()
) -> list[dict[str, Any]]:
    """Return a dict for each stretch of one or more Docs, with the columns of the `csv` format.

    `context` is the number of words to add before and after each stretch. `meta` lists keys of
    `doc._.stwr_meta` to add as columns. A Doc without an id gets one that is computed from its
    text, so the rows of several calls can be joined.
    """
    wanted = [meta] if isinstance(meta, str) else meta
    rows: list[dict[str, Any]] = []
    uses: Counter[str] = Counter()
    keys: dict[str, None] = {}
    for one in [doc] if isinstance(doc, Doc) else doc:
        id = f"document-{sha256(one.text.encode()).hexdigest()[:12]}"
        uses[id] += 1
        record = to_record(one, default_id=id if uses[id] == 1 else f"{id}-{uses[id]}")
        keys |= dict.fromkeys(record.meta)
        rows += stretch_rows(record, context=context, meta=wanted)
    if uses and (problem := find_unknown(wanted, keys)):
        raise InputError(problem)
    return rows


def _annotated(doc: Doc) -> Record:
    if (record := to_record(doc)).stretches is None:
        raise PipelineError(
            "This Doc is not annotated. Run a pipeline on it first: doc = spacy_stwr.load()(doc)."
        )
    return record


def network(
    doc: Doc, *, types: str | Collection[str] = DIRECT, media: str | Collection[str] = ()
) -> "networkx.DiGraph":
    """Who speaks to whom in the stretches of level 1 that have one of the `types` and `media`.

    The nodes are the characters' ids. Nodes and edges have `utterances` and `words`.
    """
    from spacy_stwr.analysis.networks import build_network

    types = [types] if isinstance(types, str) else types
    if unknown := sorted({*types} - {*TYPES}):
        raise PipelineError(f"{unknown[0]!r} is not a type. Use one of {TYPES}.")
    media = [media] if isinstance(media, str) else media
    if unknown := sorted({*media} - {*MEDIA}):
        raise PipelineError(f"{unknown[0]!r} is not a medium. Use one of {MEDIA}.")
    if (record := _annotated(doc)).cast is None:
        raise PipelineError(
            "This Doc has no cast. Call nlp.add_pipe('stwr_characters'), and annotate it again."
        )
    check_countable(record, types, media)
    return build_network(record, types, media)


def render(doc: Doc | Span) -> Html:
    """Return a Doc or a Span with its stretches highlighted, as HTML for a notebook."""
    if isinstance(doc, Span):
        return to_html(_annotated(doc.doc), doc.start_char, doc.end_char)
    return to_html(_annotated(doc), 0, len(doc.text))
