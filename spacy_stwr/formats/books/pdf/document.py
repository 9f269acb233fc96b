"""Open a PDF, and read what each page shows: upright, and without its watermark."""

import math
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from ctypes import c_ulong, c_ushort, sizeof
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from spacy_stwr.formats.books.pdf.columns import in_columns
from spacy_stwr.formats.books.pdf.lines import Page, read_lines
from spacy_stwr.formats.books.pdf.runs import Run, find_runs, rejoin
from spacy_stwr.formats.inputs import MAX_CHARACTERS, TOO_LONG, InputFile

# In quarter turns. The lines of a skewed scan deviate by less than this.
_MAX_SLANT = 0.15
# PDFium must not run in two threads at once.
_LOCK = threading.Lock()


def _is_pagination(item: Any) -> bool:
    """Whether the file marks an object as a watermark, a header, a footer or the like.

    These are the artifacts that have a subtype. PDFium cannot tell us which it is.
    """
    for index in range(pdfium.FPDFPageObj_CountMarks(item)):
        mark = pdfium.FPDFPageObj_GetMark(item, index)
        if pdfium.FPDFPageObjMark_GetParamValueType(mark, b"Subtype"):
            name = (c_ushort * 16)()
            pdfium.FPDFPageObjMark_GetName(mark, name, sizeof(name), c_ulong())
            if "".join(map(chr, name)).rstrip("\0") == "Artifact":
                return True
    return False


def _remove_pagination(page: Any) -> None:
    for index in reversed(range(pdfium.FPDFPage_CountObjects(page.raw))):
        item = pdfium.FPDFPage_GetObject(page.raw, index)
        if _is_pagination(item) and pdfium.FPDFPage_RemoveObject(page.raw, item):
            pdfium.FPDFPageObj_Destroy(item)


def _direction(run: Run) -> int | None:
    """By how many degrees a page must be turned for a run to be upright. None, if it is slanted."""
    turns = run.first.angle / (math.pi / 2)
    return round(turns) % 4 * 90 if abs(turns - round(turns)) < _MAX_SLANT else None


def _main_direction(runs: list[Run]) -> int:
    lengths: Counter[int | None] = Counter()
    for run in runs:
        lengths[_direction(run)] += len(run.text)
    return max((0, 90, 180, 270), key=lengths.__getitem__)


def _read_page(page: Any, direction: int = 0, *, may_turn: bool = True) -> Page:
    # PDFium orders the text as it is shown. The file itself does not change.
    page.set_rotation(direction)
    with closing(page.get_textpage()) as layer:
        runs = list(find_runs(layer, page.get_bbox()))
        if may_turn and (main := _main_direction(runs)) != direction:
            return _read_page(page, main, may_turn=False)
        upright = [run for run in runs if _direction(run) == direction]
        lines = read_lines(layer.raw, rejoin(in_columns(upright)))
    pictures = page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]) if len(lines) < 4 else ()
    across = sum(len(run.text) for run in runs if _direction(run) != direction)
    return Page(lines, any(True for _ in pictures), across)


def _read_pages(document: Any, file: InputFile) -> Iterator[Page]:
    length = 0
    for index in range(len(document)):
        with closing(document[index]) as printed:
            _remove_pagination(printed)
            page = _read_page(printed)
        if (length := length + sum(len(line.text) for line in page.lines)) > MAX_CHARACTERS:
            raise file.error(TOO_LONG)
        yield page


def _read_meta(document: Any) -> dict[str, str]:
    """The title and the author. One that is damaged is unknown."""
    meta = {}
    for key in ("Title", "Author"):
        with suppress(UnicodeError):
            meta[key.lower()] = document.get_metadata_value(key)
    return meta


def read_pdf_pages(file: InputFile) -> tuple[list[Page], dict[str, str]]:
    """The pages, and the title and author."""
    try:
        with _LOCK, closing(pypdfium2.PdfDocument(file.data)) as document:
            return list(_read_pages(document, file)), _read_meta(document)
    except pypdfium2.PdfiumError as error:
        if re.search("password|security", str(error), re.I):
            raise file.error(
                "the PDF is locked with a password. Use a copy without a password."
            ) from None
        raise file.error("this is not a PDF file, or it is damaged.") from None
