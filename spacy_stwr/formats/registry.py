"""The table of formats. A format's module is imported when it is first used."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

from spacy_stwr.errors import OutputError
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.schema import Record

Reader = Callable[[InputFile], Iterator[Record]]
Writer = Callable[..., None]

XLSX = "xlsx"


@dataclass(frozen=True)
class Format:
    """A format's suffixes, the usual one first, and its functions as "module:function".

    Unless the user names a format, only formats with `in_folders` are read from a folder. A writer
    takes records and a stream, and also `as_workbook` if the format `is_table`.
    """

    name: str
    suffixes: tuple[str, ...]
    reader: str | None
    writer: str | None
    in_folders: bool = True
    is_table: bool = False
    is_binary: bool = False

    def load_reader(self) -> Reader:
        return resolve_name(f"{__package__}.{self.reader}")

    def load_writer(self) -> Writer:
        return resolve_name(f"{__package__}.{self.writer}")


_TABLE = (
    Format("text", (".txt", ".text"), "books.plain:read_plain", "display.terminal:write_text"),
    Format("jsonl", (".jsonl", ".ndjson"), "jsonl.lines:read_jsonl", "jsonl.lines:write_jsonl"),
    Format(
        "csv",
        (".csv",),
        "tables.delimited:read_delimited",
        "tables.csv_writer:write_csv",
        is_table=True,
    ),
    Format(
        XLSX,
        (".xlsx",),
        "tables.workbook_reader:read_workbook",
        "tables.csv_writer:write_xlsx",
        is_binary=True,
    ),
    Format("tsv", (".tsv",), "tables.delimited:read_delimited", "tables.tsv_writer:write_tsv"),
    Format("tei", (".xml", ".tei"), "tei.reader:read_tei", "tei.writer:write_tei"),
    Format(
        "html",
        (".html", ".htm", ".xhtml"),
        "books.html.reader:read_html",
        "display.html:write_html",
        in_folders=False,
    ),
    Format("spacy", (".spacy",), "docbin:read_docbin", "docbin:write_docbin", is_binary=True),
    Format("epub", (".epub",), "books.epub:read_epub", None),
    Format("docx", (".docx",), "books.docx:read_docx", None),
    Format("pdf", (".pdf",), "books.pdf.reader:read_pdf", None, in_folders=False),
    Format("direct", (".direct.txt",), None, "display.extracts:write_direct"),
    Format("narration", (".narration.txt",), None, "display.extracts:write_narration"),
    Format("script", (".script.csv",), None, "tables.script:write_script", is_table=True),
)
INPUT_FORMATS = {entry.name: entry for entry in _TABLE if entry.reader}
OUTPUT_FORMATS = {entry.name: entry for entry in _TABLE if entry.writer}
# These read back with their stretches, and so may hold a person's corrections.
ANNOTATED_FORMATS = {name: INPUT_FORMATS[name] for name in ("jsonl", "tei", "tsv", "spacy")}


def format_by_suffix(path: Path, formats: dict[str, Format]) -> str | None:
    """The name of the format in `formats` that matches a path's last suffix."""
    suffix = path.suffix.lower()
    return next((name for name, entry in formats.items() if suffix in entry.suffixes), None)


def is_workbook(path: Path | None) -> bool:
    """Whether a table that goes to this path is written as a workbook."""
    return path is not None and format_by_suffix(path, OUTPUT_FORMATS) == XLSX


def output_format(path: Path, name: str | None = None) -> str:
    """Check the name of an output format or, without one, find it from the path's suffix."""
    known = ", ".join(OUTPUT_FORMATS)
    if name is None:
        name = format_by_suffix(path, OUTPUT_FORMATS)
        if name is None:
            raise OutputError(
                f"{path}: cannot tell the output format from the file's suffix. Choose from "
                f"{known}."
            )
    if name not in OUTPUT_FORMATS:
        raise OutputError(f"{path}: {name!r} is not an output format. Choose from {known}.")
    return name


def suffix_of(format: str) -> str:
    """The suffix of a file in an output format, with its dot."""
    return OUTPUT_FORMATS[format].suffixes[0]
