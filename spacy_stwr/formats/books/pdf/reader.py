"""PDF with a text layer, as running text with paragraphs, headings and notes."""

from collections import defaultdict
from collections.abc import Iterator

from spacy_stwr.formats.books.flow import LINE, PARAGRAPH
from spacy_stwr.formats.books.headings import CONTENTS_LINE
from spacy_stwr.formats.books.pdf.breaks import find_breaks
from spacy_stwr.formats.books.pdf.checks import check_text
from spacy_stwr.formats.books.pdf.document import read_pdf_pages
from spacy_stwr.formats.books.pdf.lines import Page
from spacy_stwr.formats.books.pdf.margins import remove_margins, remove_notes, remove_watermarks
from spacy_stwr.formats.books.pdf.typeface import Typeface, find_typeface
from spacy_stwr.formats.books.structure import Book
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.schema import Extent, Record

_MAX_HEADING = 200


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
        check_text(pages, file)
    book, face = Book(file, meta=meta), find_typeface(pages)
    watermarks = remove_watermarks(pages, face) + sum(page.across for page in pages)
    book.left_out["watermarks and text that runs across the lines"] = watermarks
    book.left_out["page numbers and running heads"] = remove_margins(pages, face)
    check_text(pages, file)
    notes = remove_notes(pages, face)
    _read_text(pages, face, book)
    for note in notes:
        book.start_note()
        book.flow.add(LINE.join(note))
    yield book.to_record()
