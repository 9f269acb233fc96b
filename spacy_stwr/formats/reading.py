"""Find input files, tell their format, and hand them to its reader."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy_stwr.errors import InputError
from spacy_stwr.formats.inputs import MAX_BYTES, MAX_CHARACTERS, InputFile, ReadOptions
from spacy_stwr.formats.registry import INPUT_FORMATS, format_by_suffix
from spacy_stwr.schema import Record

_DEFAULTS = ReadOptions()
_START = rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*"
# Some of these would otherwise pass for plain text and be annotated, markup and all.
_FOREIGN = {
    rb"%PDF-": "a PDF file. Save its text as plain text.",
    rb"\{\\rtf": "an RTF file. Save it as DOCX or plain text.",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as DOCX or CSV.",
    rb"\x1f\x8b": "a compressed file. Unpack it first.",
    _START + rb"(?i:<!doctype html|<html)": "a web page. Save its text as plain text.",
}
_SIGNATURES = {
    rb"PK\x03\x04.{22}mimetypeapplication/epub": "epub",
    rb"PK\x03\x04.*(?:word/|\[Content_Types\]|_rels/|docProps/)": "docx",
    _START + rb"<(?:\?xml|TEI|teiCorpus)": "tei",
    _START + rb'(?:\[\s*)?\{\s*"': "jsonl",
    _START + rb"(?:[^\t\n]*\t)*tok[\t\r\n]": "tsv",
}


def _find_format(file: InputFile) -> str:
    """The format that the user names, else that of the suffix, else that of the first bytes."""
    if name := file.options.format:
        if name not in INPUT_FORMATS:
            known = ", ".join(INPUT_FORMATS)
            raise file.error(f"{name!r} is no input format. Choose from {known}.")
        return name
    head = file.data[:2000].replace(b"\0", b"")
    head = file.data[:2000].replace(b"\0", b" ") if head.startswith(b"PK\x03\x04") else head
    for signature, cause in _FOREIGN.items():
        if re.match(signature, head):
            raise file.error(f"cannot read {cause}")
    if name := format_by_suffix(Path(file.name), INPUT_FORMATS):
        return name
    found = (name for signature, name in _SIGNATURES.items() if re.match(signature, head, re.S))
    return next(found, "csv" if file.options.text_column else "text")


def read_bytes(data: bytes, name: str, options: ReadOptions = _DEFAULTS) -> Iterator[Record]:
    """Yield the documents in a file's bytes. `name` gives the id, the suffix and error messages."""
    file = InputFile(name, data, options)
    if not data:
        raise file.error("the file is empty.")
    if len(data) > MAX_BYTES:
        raise file.error(f"larger than the limit of {MAX_BYTES // 10**6} MB. Split it.")
    record = None
    for record in INPUT_FORMATS[_find_format(file)].load_reader()(file):
        if len(record.text) > MAX_CHARACTERS:
            raise file.error(
                f"a text is over the limit of {MAX_CHARACTERS:,} characters. Split it."
            )
        yield record
    if record is None:
        raise file.error("the file holds no documents.")


def read_records(path: Path, options: ReadOptions = _DEFAULTS) -> Iterator[Record]:
    """Yield the documents of one file, or raise an InputError."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_BYTES // 10**6} MB. Split it.")
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)  # A named pipe has no size.
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    yield from read_bytes(data, str(path), options)


def find_files(folder: Path) -> list[Path]:
    """The files in and below a folder that have an input format's suffix, sorted.

    Hidden files and folders, and the lock files of Office, are left out.
    """
    return sorted(
        path
        for path in folder.rglob("*")
        if format_by_suffix(path, INPUT_FORMATS)
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and not path.is_dir()
    )
