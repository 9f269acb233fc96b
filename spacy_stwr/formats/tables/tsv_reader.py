"""TSV input with a token a row: the 2020 recognizer's format, and the corpus's two."""

import re
from collections.abc import Iterator
from itertools import groupby

from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.tables.csv_reader import MAX_TITLE_ROWS
from spacy_stwr.formats.tables.tsv_labels import Row, read_labels
from spacy_stwr.schema import DEFAULT_LAYERS, Record

TOKEN, SENTENCE_START, DOCUMENT = "tok", "sentstart", "document"
_LINE_END = re.compile(r"\r*\n|\r")
_SEPARATOR = re.compile(r"[\t\r\n]")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')

Line = tuple[int, list[str]]


def _split(text: str) -> list[list[str]]:
    """The cells of each line.

    The format has no quoting, and " is a token. Spreadsheets and pandas quote all the same, which
    shows in that they leave no such mark alone.
    """
    table = [line.split("\t") for line in _LINE_END.split(text)]
    if '"' in text and all(_QUOTED.fullmatch(c) for cells in table for c in cells if '"' in c):
        return [[c[1:-1].replace('""', '"') if '"' in c else c for c in cells] for cells in table]
    return table


def _record(id: str, header: list[str], lines: list[Line], file: InputFile) -> Record:
    columns = [name.strip().lower() for name in header]
    rows: list[Row] = []
    for line, cells in lines:
        named = dict(zip(columns, map(str.strip, cells), strict=True))
        if named[TOKEN]:
            start = rows[-1].extent[1] + 1 if rows else 0
            rows.append(Row(line, (start, start + len(named[TOKEN])), named))
    words = [row.cells[TOKEN] for row in rows]
    stretches, annotated = read_labels(rows, columns, file) or (None, DEFAULT_LAYERS)
    source = {
        "words": words,
        "spaces": [index < len(words) for index in range(1, len(words) + 1)],
        "tsv": ["\t".join(cells) for cells in [header, *(cells for _, cells in lines)]],
    }
    if SENTENCE_START in columns:
        source["sent_starts"] = [row.cells[SENTENCE_START].lower() == "yes" for row in rows]
    return Record(id, " ".join(words), stretches, annotated=annotated, source=source)


def _fitted(lines: list[Line], width: int, file: InputFile) -> Iterator[Line]:
    for line, cells in lines:
        if "".join(cells[width:]).strip():
            raise file.error(f"the row has {len(cells)} cells, but the header {width}.", line)
        yield line, [_SEPARATOR.sub(" ", cell) for cell in (cells + [""] * width)[:width]]


def split_table(text: str) -> tuple[Line, list[Line]] | None:
    """The header and the lines below it, if tabs part the cells and a column is named `tok`."""
    lines = list(enumerate(_split(text.rstrip("\r\n")), 1))
    for line, cells in lines[:MAX_TITLE_ROWS]:
        if TOKEN in (cell.strip().lower() for cell in cells):
            return (line, cells), lines[line:]
    return None


def read_tokens(first: Line, lines: list[Line], file: InputFile) -> Iterator[Record]:
    """Yield the tokens, joined by spaces, as one record, or one for each value of `document`."""
    header = [_SEPARATOR.sub(" ", name) for name in first[1]]
    lines = list(_fitted(lines, len(header), file))
    columns = [name.strip().lower() for name in header]
    if not any(cells[columns.index(TOKEN)].strip() for _, cells in lines):
        raise file.error("the table has a header, but no tokens.")
    ids = [file.stem]
    for _, cells in lines:
        ids.append((DOCUMENT in columns and cells[columns.index(DOCUMENT)].strip()) or ids[-1])
    for id, group in groupby(zip(ids[1:], lines, strict=True), key=lambda pair: pair[0]):
        yield _record(id, header, [line for _, line in group], file)
