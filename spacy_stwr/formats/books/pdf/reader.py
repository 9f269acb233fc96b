"""PDF with a text layer, as running text with paragraphs, headings and notes."""

from collections import defaultdict
from collections.abc import Iterator

from spacy_stwr.formats.books.flow import LINE, PARAGRAPH
from spacy_stwr.formats.books.headings import CONTENTS_LINE
from spacy_stwr.formats.books.pdf.breaks import find_breaks
from spacy_stwr.formats.books.pdf.lines import UNKNOWN, Page, read_pdf_pages
from spacy_stwr.formats.books.pdf.margins import remove_margins, remove_notes
from spacy_stwr.formats.books.pdf.typeface import Typeface, find_typeface
from spacy_stwr.formats.books.structure import Book
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.schema import Extent, Record

_ADVICE = "Run text recognition (OCR) on it first."
_MAX_HEADING = 200


def _check_text(pages: list[Page], file: InputFile) -> None:
    """Refuse a scan, which may have a library's cover sheet, and warn of one that is so in part."""
    text = "".join(line.text for page in pages for line in page.lines)
    scans = [n for n, page in enumerate(pages, 1) if page.is_picture and not page.lines]
    if not text or len(scans) >= 0.9 * len(pages):
        raise file.error(f"the PDF has no text layer: its pages are scanned pictures. {_ADVICE}")
    if (unknown := text.count(UNKNOWN)) > len(text) / 5:
        raise file.error(f"the PDF's fonts do not say which letters they show. {_ADVICE}")
    if unknown > len(text) / 1000:
        file.warn(f"the PDF's fonts give no letter for {unknown:,} signs, which read as {UNKNOWN}.")
    if len(scans) > len(pages) / 10:
        file.warn(
            f"{len(scans)} of {len(pages)} pages are pictures with no text layer, first of all "
            f"page {scans[0]}. If they are scanned text, run text recognition (OCR) on them."
        )


def _read_text(pages: list[Page], face: Typeface, book: Book) -> None:
    """Add the lines to the book. Short paragraphs in large type are its headings."""
    flow = book.flow
    numbers = {id(line): number for number, page in enumerate(pages) for line in page.lines}
    by_size: dict[int, list[tuple[Extent, int]]] = defaultdict(list)
    start, is_large = flow.position, True
    for line, mark in find_breaks(pages, face):
        flow.add(line.text)
        is_large &= face.is_large(line) and not CONTENTS_LINE.search(line.text)
        if mark == PARAGRAPH:
            if is_large and flow.position - start < _MAX_HEADING:
                by_size[round(line.size)].append(((start, flow.position), numbers[id(line)]))
            start, is_large = flow.position, True
        flow.add(mark)
    for size, found in by_size.items():
        # A size that only one page has is that of the title.
        if len({number for _, number in found}) > 1:
            book.headings += [(extent, -size) for extent, _ in found]
        else:
            book.titles += [extent for extent, _ in found]


def read_pdf(file: InputFile) -> Iterator[Record]:
    pages, meta = read_pdf_pages(file)
    if not any(page.lines for page in pages):
        _check_text(pages, file)
    book, face = Book(file, meta=meta), find_typeface(pages)
    book.left_out["page numbers and running heads"] = remove_margins(pages, face)
    _check_text(pages, file)
    notes = remove_notes(pages, face)
    _read_text(pages, face, book)
    for note in notes:
        book.start_note()
        book.flow.add(LINE.join(note))
    yield book.to_record()
