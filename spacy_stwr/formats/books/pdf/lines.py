"""The lines of a PDF's pages, each with its place, as PDFium finds them."""

import math
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from spacy_stwr.formats.books.flow import ASIDE
from spacy_stwr.formats.inputs import MAX_CHARACTERS, TOO_LONG, InputFile

UNKNOWN = "\ufffd"
# PDFium has this for a hyphen at a line's end, and no line break after it.
_HYPHEN = "\x02"
_LINE = re.compile(rf"\S(?:[^\r\n{_HYPHEN}]*[^\s{_HYPHEN}])?{_HYPHEN}?")
_SIGN = re.compile(r"(?<!\d)\d{1,3}\)?(?!\d)")
_NO_CHARACTER = re.compile("[\x00-\x03\x05-\x08\x0e-\x1b\ufffe\uffff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# Old versions of TeX set the dots and the vowel apart.
_UMLAUT = re.compile("¨ ?([aouAOU])")
# PDFium must not run in two threads at once.
_LOCK = threading.Lock()


@dataclass(slots=True)
class Line:
    """`left` and `right` grow in the direction of reading, and `depth` down the page, in points."""

    text: str
    left: float
    right: float
    depth: float
    size: float


@dataclass
class Page:
    """`is_picture` is true of a page with a picture and hardly any text."""

    lines: list[Line]
    is_picture: bool

    def columns(self) -> list[list[Line]]:
        """The lines, parted where the text goes back up the page."""
        pairs = enumerate(pairwise(self.lines), 1)
        tops = [index for index, (last, line) in pairs if line.depth < last.depth - last.size]
        edges = [0, *tops, len(self.lines)] if self.lines else []
        return [self.lines[start:end] for start, end in pairwise(edges)]


class _Place(NamedTuple):
    left: float
    depth: float
    size: float
    angle: float


def _place(characters: Any, index: int) -> _Place:
    """Where a character stands, however the page is turned and its font is scaled."""
    x, y, matrix = c_double(), c_double(), pdfium.FS_MATRIX()
    pdfium.FPDFText_GetCharOrigin(characters, index, x, y)
    pdfium.FPDFText_GetMatrix(characters, index, matrix)
    angle = math.atan2(matrix.b, matrix.a)
    cos, sin = math.cos(angle), math.sin(angle)
    size = abs(pdfium.FPDFText_GetFontSize(characters, index) * (matrix.d * cos - matrix.c * sin))
    left, depth = x.value * cos + y.value * sin, x.value * sin - y.value * cos
    return _Place(left, depth, max(size, 1), angle)


def _is_raised(characters: Any, index: int) -> bool:
    """Whether a character's ink stands well above the line of the one before it."""
    before = _place(characters, index - 1)
    left, right, bottom, top = c_double(), c_double(), c_double(), c_double()
    pdfium.FPDFText_GetCharBox(characters, index, left, right, bottom, top)
    cos, sin = math.cos(before.angle), math.sin(before.angle)
    foot = max(x.value * sin - y.value * cos for x in (left, right) for y in (bottom, top))
    return before.depth - foot > 0.2 * before.size


def _spelled(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _NO_CHARACTER.sub(UNKNOWN, text.replace(_HYPHEN, "-"))
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return _UMLAUT.sub(lambda found: unicodedata.normalize("NFC", found[1] + "\u0308"), text)


def _read_line(characters: Any, found: re.Match[str]) -> Line:
    start, text = found.start(), found[0]
    visible = [start + index for index, letter in enumerate(text) if not letter.isspace()]
    places = [_place(characters, visible[(len(visible) - 1) * n // 4]) for n in range(5)]
    usual = _Place(*map(median_low, zip(*places, strict=True)))

    def without_sign(sign: re.Match[str]) -> str:
        is_sign = sign.start() and _is_raised(characters, start + sign.start())
        return ASIDE if is_sign else sign[0]

    text = _spelled(_SIGN.sub(without_sign, text.replace(ASIDE, UNKNOWN)))
    return Line(text, places[0].left, places[-1].left + usual.size / 2, usual.depth, usual.size)


def _join(last: Line, line: Line) -> Line | None:
    """One line of two that PDFium has parted at an initial, or at the sign of a note."""
    if line.left < last.right - last.size:
        return None
    if len(last.text) <= 3 and last.text[-1].isupper() and last.size > 1.6 * line.size:
        return Line(last.text + line.text, last.left, line.right, line.depth, line.size)
    if line.left > last.right + 2 * max(last.size, line.size):
        return None
    if 0.15 < (last.depth - line.depth) / last.size < 0.7 and _SIGN.fullmatch(line.text):
        return Line(last.text + ASIDE, last.left, line.right, last.depth, last.size)
    if abs(line.depth - last.depth) > 0.7 * max(last.size, line.size):
        return None
    main, space = max(last, line, key=lambda part: len(part.text)), " " * line.text[0].isalnum()
    return Line(last.text + space + line.text, last.left, line.right, main.depth, main.size)


def _read_page(page: Any) -> Page:
    lines: list[Line] = []
    with closing(page.get_textpage()) as layer:
        # Only thus does an index of the text stay the index of PDFium's character.
        codes = (pdfium.FPDFText_GetUnicode(layer.raw, i) for i in range(layer.count_chars()))
        text = "".join(chr(code) if code < 0x110000 else UNKNOWN for code in codes)
        for found in _LINE.finditer(text):
            line = _read_line(layer.raw, found)
            if lines and (joined := _join(lines[-1], line)):
                lines[-1] = joined
            else:
                lines.append(line)
    pictures = page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]) if len(lines) < 4 else ()
    return Page(lines, any(True for _ in pictures))


def _read_pages(document: Any, file: InputFile) -> Iterator[Page]:
    length = 0
    for index in range(len(document)):
        with closing(document[index]) as printed:
            page = _read_page(printed)
        if (length := length + sum(len(line.text) for line in page.lines)) > MAX_CHARACTERS:
            raise file.error(TOO_LONG)
        yield page


def read_pdf_pages(file: InputFile) -> tuple[list[Page], dict[str, str]]:
    """The pages, and the title and author."""
    try:
        with _LOCK, closing(pypdfium2.PdfDocument(file.data)) as document:
            meta = {key.lower(): document.get_metadata_value(key) for key in ("Title", "Author")}
            return list(_read_pages(document, file)), meta
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        if re.search("password|security", str(error), re.I):
            raise file.error("the PDF is locked with a password. Use a copy without it.") from None
        raise file.error("not a PDF file, or a damaged one.") from None
