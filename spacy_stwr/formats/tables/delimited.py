"""CSV and TSV input. The header says whether a row is a text or a token, whatever the suffix."""

import re
from collections.abc import Iterator

from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.tables import csv_reader, tsv_reader
from spacy_stwr.schema import Record

# Excel's hint at the delimiter.
_SEPARATOR_LINE = re.compile(r'\A"?sep=."?(?=[\r\n])')


def read_delimited(file: InputFile) -> Iterator[Record]:
    text = _SEPARATOR_LINE.sub("", file.decode())
    text_column = file.options.text_column or "text"
    if file.options.text_column and csv_reader.find_header(text, text_column, file):
        yield from csv_reader.read_texts(text, text_column, file)
    elif table := tsv_reader.split_table(text):
        yield from tsv_reader.read_tokens(*table, file)
    elif csv_reader.find_header(text, tsv_reader.TOKEN, file):
        yield from tsv_reader.read_tokens(
            *csv_reader.read_table(text, tsv_reader.TOKEN, file), file
        )
    else:
        yield from csv_reader.read_texts(text, text_column, file)
