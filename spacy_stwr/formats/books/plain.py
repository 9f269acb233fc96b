"""Plain text. Its characters are kept as they are, line ends included."""

from collections.abc import Iterator
from itertools import accumulate

from spacy_stwr.formats.books.gutenberg import find_books, join_meta
from spacy_stwr.formats.books.headings import Heading, find_headings, to_sections
from spacy_stwr.formats.books.stories import find_stories
from spacy_stwr.formats.inputs import MAX_CHARACTERS, TOO_LONG, InputFile
from spacy_stwr.schema import Record

_BETWEEN_BOOKS = "\n\n"
# A book outranks every heading.
_BOOK_RANK = -10


def read_plain(file: InputFile) -> Iterator[Record]:
    """Yield one document. Where the file has several of Gutenberg's books, each is a section."""
    text = file.decode()
    if len(text) > MAX_CHARACTERS:
        raise file.error(TOO_LONG)
    books = find_books(text, file)
    text = _BETWEEN_BOOKS.join(text[book.start : book.end] for book in books)
    headings = find_headings(text)
    source = {"headings": [[h.start_char, h.end_char] for h in headings]} if headings else {}
    headings = headings + find_stories(text, headings)
    if len(books) > 1:
        starts = accumulate((b.end - b.start + len(_BETWEEN_BOOKS) for b in books), initial=0)
        tops = [
            Heading(start, start, _BOOK_RANK, book.meta.get("title", ""), "book")
            for start, book in zip(starts, books, strict=False)
        ]
        headings = tops + headings
    headings.sort(key=lambda heading: heading.start_char)
    sections = to_sections(headings, text, len(text))
    yield Record(file.stem, text, meta=join_meta(books), sections=sections, source=source)
