"""Plain text."""

from collections.abc import Iterator

from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.schema import Record


def read_plain(file: InputFile) -> Iterator[Record]:
    yield Record(file.stem, file.decode())
