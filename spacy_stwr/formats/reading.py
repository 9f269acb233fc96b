"""Detect a file's format, and pass the file to that format's reader."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy_stwr.errors import InputError
from spacy_stwr.formats.folders import is_unpacked_book, pack_book
from spacy_stwr.formats.inputs import (
    MAX_BYTES,
    MAX_CHARACTERS,
    TOO_LARGE,
    TOO_LONG,
    InputFile,
    ReadOptions,
)
from spacy_stwr.formats.registry import ANNOTATED_FORMATS, INPUT_FORMATS, XLSX, format_by_suffix
from spacy_stwr.formats.splitting import split_record
from spacy_stwr.schema import Record

_DEFAULTS = ReadOptions()
_ZLIB = b"x\x9c"
_LIST_BYTES = 8000
_START = rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*"
# Some of these would otherwise be read as plain text, including their markup.
_UNSUPPORTED = {
    rb"\{\\rtf": "an RTF file. Save it as DOCX or plain text.",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as DOCX or XLSX.",
    rb"PK\x03\x04.{,60}application/vnd.oasis": "an OpenDocument file. Save it as DOCX or XLSX.",
    rb"\x1f\x8b": "a compressed file. Unpack it first.",
    rb".{0,600}MIME-Version: 1.0.{0,200}multipart/related": "a web archive. Save the page as HTML.",
    rb"bplist00": "a web archive. Save the page as HTML.",
}
# These signatures take precedence over the suffix, for the same reason.
_CERTAIN = {
    rb"%PDF-": "pdf",
    _START + rb"(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*-->\s*)*(?i:<!doctype html|<html)": "html",
}
_SIGNATURES = {
    rb"PK\x03\x04.*(?:application/epub|META-INF/container)": "epub",
    rb"PK\x03\x04.*(?:word/|\[Content_Types\]|_rels/|docProps/)": "docx",
    _START + rb"<(?:\?xml|TEI|teiCorpus)": "tei",
    _START + rb"(?i:<(?:head|body|meta|title|h1|div|p)[\s>])": "html",
    _START + rb'(?:\[\s*)?\{\s*"': "jsonl",
    _START + rb"(?:[^\t\n]*\t)*tok[\t\r\n]": "tsv",
}


def _by_signature(head: bytes, signatures: dict[bytes, str]) -> str | None:
    return next((name for start, name in signatures.items() if re.match(start, head, re.S)), None)


def find_format(file: InputFile) -> str:
    """The format that the user names, else that of the suffix, else that of the first bytes."""
    if name := file.options.format:
        if name not in INPUT_FORMATS:
            known = ", ".join(INPUT_FORMATS)
            raise file.error(f"{name!r} is not an input format. Choose from {known}.")
        return name
    head = file.data[:2000].replace(b"\0", b"")
    head = file.data[:2000].replace(b"\0", b" ") if head.startswith(b"PK\x03\x04") else head
    if cause := _by_signature(head, _UNSUPPORTED):
        raise file.error(f"cannot read {cause}")
    # An archive lists its parts at its end.
    if head.startswith(b"PK\x03\x04") and b"xl/workbook.xml" in file.data[-_LIST_BYTES:]:
        return XLSX
    return (
        _by_signature(head, _CERTAIN)
        or format_by_suffix(Path(file.name), INPUT_FORMATS)
        or _by_signature(head, _SIGNATURES)
        or ("csv" if file.options.text_column else "text")
    )


def find_annotated_format(path: Path, data: bytes) -> str | None:
    """The format of a file that may hold stretches. With --to, its suffix may be any."""
    found = _by_signature(data[:2000].replace(b"\0", b""), _SIGNATURES)
    found = "spacy" if data.startswith(_ZLIB) else found
    return found if found in ANNOTATED_FORMATS else format_by_suffix(path, ANNOTATED_FORMATS)


def read_bytes(data: bytes, name: str, options: ReadOptions = _DEFAULTS) -> Iterator[Record]:
    """Yield the documents in a file's bytes. `name` gives the id, the suffix and error messages."""
    file = InputFile(name, data, options)
    if not data:
        raise file.error("the file is empty.")
    if len(data) > MAX_BYTES:
        raise file.error(TOO_LARGE)
    record = None
    for record in INPUT_FORMATS[find_format(file)].load_reader()(file):
        if len(record.text) > MAX_CHARACTERS:
            raise file.error(TOO_LONG)
        yield from split_record(record, options.split, file) if options.split else [record]
    if record is None:
        raise file.error("the file contains no documents.")


def read_data(path: Path) -> bytes:
    """The bytes of a file, or of an unpacked EPUB as if it were packed, or raise an InputError."""
    try:
        if is_unpacked_book(path):
            return pack_book(path)
        if path.is_dir():
            raise InputError(
                f"{path}: this folder contains no file in an input format. To read its web pages "
                "or PDF files, use --from html or --from pdf."
            )
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: {TOO_LARGE}")
        with path.open("rb") as stream:
            # A named pipe has no size. For a regular file, a large size argument would allocate
            # that much memory.
            return stream.read(-1 if path.is_file() else MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error


def read_records(path: Path, options: ReadOptions = _DEFAULTS) -> Iterator[Record]:
    """Yield the documents of one file, or raise an InputError."""
    yield from read_bytes(read_data(path), str(path), options)
