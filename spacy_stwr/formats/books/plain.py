"""Plain text. Its characters are kept as they are, line ends included."""

from collections.abc import Iterator

from spacy_stwr.formats.books.gutenberg import strip_gutenberg
from spacy_stwr.formats.books.headings import find_headings, to_sections
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.schema import Record


def read_plain(file: InputFile) -> Iterator[Record]:
    text, meta = strip_gutenberg(file.decode())
    sections = to_sections(find_headings(text), text, len(text))
    yield Record(file.stem, text, meta=meta, sections=sections)
