"""TSV input with one token per row: the 2020 recognizer's format, and the corpus's two."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from itertools import islice

from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.tables.csv_reader import MAX_TITLE_ROWS, split_lines
from spacy_stwr.formats.tables.tsv_labels import LABEL_COLUMNS, PREDICTED, STACKED, Row, read_labels
from spacy_stwr.formats.tables.tsv_layers import ANNOTATED, FROM_TSV, is_corrected, read_layers
from spacy_stwr.schema import DEFAULT_LAYERS, Record

TOKEN, SENTENCE_START, DOCUMENT = "tok", "sentstart", "document"
# In the data of the 2020 paper, a row with this token ends a document.
_END_OF_DOCUMENT = "EOF"
_SEPARATOR = re.compile(r"[\t\r\n]")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
# A predicted column by its letters alone, so that "Stwr Pred" is found too.
_GAPS = re.compile(r"[ _-]")
_PREDICTIONS = {_GAPS.sub("", name): name for name in LABEL_COLUMNS if name.endswith(PREDICTED)}

Line = tuple[int, list[str]]


def _unquote(lines: list[Line], *, again: bool) -> bool:
    """Remove one layer of quoting, if every cell that contains a " is quoted.

    The format has no quoting, and " is a token. Spreadsheets and pandas add quoting anyway, which
    shows because no bare " is left. The recognizer adds one layer for each type, but only to cells
    that contain a ".
    """
    places = [(cells, n) for _, cells in lines for n, cell in enumerate(cells) if '"' in cell]
    found = (_QUOTED.fullmatch(cells[n]) for cells, n in places)
    if not (places and all(inner and (not again or '"' in inner[1]) for inner in found)):
        return False
    for cells, n in places:
        cells[n] = cells[n][1:-1].replace('""', '"')
    return True


def column_names(header: list[str]) -> list[str]:
    names = (name.strip().lower() for name in header)
    return [_PREDICTIONS.get(_GAPS.sub("", name), name) for name in names]


def token_of(cells: list[str], columns: list[str]) -> str:
    """A row's token, if it has one. Where we write the word "EOF", it has a label."""
    token = cells[columns.index(TOKEN)].strip()
    is_end = token == _END_OF_DOCUMENT and not (
        STACKED in columns and cells[columns.index(STACKED)]
    )
    return "" if is_end else token


def _record(id: str, header: list[str], lines: list[Line], file: InputFile) -> Record:
    columns = column_names(header)
    wanted = {
        n: at for at, n in enumerate(columns) if n in {*LABEL_COLUMNS, SENTENCE_START, ANNOTATED}
    }

    @cache  # Most rows have the same labels, and can share them.
    def named(*cells: str) -> dict[str, str]:
        return dict(zip(wanted, map(str.strip, cells), strict=True))

    rows: list[Row] = []
    words = []
    for line, cells in lines:
        if token := token_of(cells, columns):
            start = rows[-1].extent[1] + 1 if rows else 0
            labels = named(*(cells[index] for index in wanted.values()))
            rows.append(Row(line, (start, start + len(token)), labels))
            words.append(token)
    gold = None if is_corrected(rows) else read_labels(rows, columns, "", file)
    labelled = gold or read_labels(rows, columns, PREDICTED, file)
    stretches, annotated = labelled or (None, DEFAULT_LAYERS)
    source = {
        "words": words,
        "spaces": [index < len(words) for index in range(1, len(words) + 1)],
        "tsv": ["\t".join(cells) for cells in [header, *(cells for _, cells in lines)]],
    }
    if SENTENCE_START in columns:
        source["sent_starts"] = [row.cells[SENTENCE_START].lower() == "yes" for row in rows]
    record = Record(id, " ".join(words), stretches, annotated=annotated, source=source)
    if labelled and not gold:
        record.provenance = dict(FROM_TSV)
    if ANNOTATED in columns and STACKED in columns and not gold:
        read_layers(record, rows, file)
    return record


def _fit(lines: list[Line], width: int, file: InputFile) -> None:
    for line, cells in lines:
        if "".join(cells[width:]).strip():
            raise file.error(f"the row has {len(cells)} cells, but the header has {width}.", line)
        if len(cells) != width or _SEPARATOR.search("".join(cells)):
            cells[:] = [_SEPARATOR.sub(" ", cell) for cell in (cells + [""] * width)[:width]]


def _cells(text: str) -> Iterator[Line]:
    for line, content in enumerate(split_lines(text), 1):
        yield line, list(map(sys.intern, content.rstrip("\r\n").split("\t")))


def split_table(text: str) -> tuple[Line, list[Line]] | None:
    """The header and the lines below it, if the text is tab-separated with a column `tok`."""
    for line, cells in islice(_cells(text), MAX_TITLE_ROWS):
        if {TOKEN, f'"{TOKEN}"'} & set(column_names(cells)):
            lines = list(islice(_cells(text.rstrip("\r\n")), line - 1, None))
            _unquote(lines, again=False)
            return (lines[0], lines[1:]) if TOKEN in column_names(lines[0][1]) else None
    return None


def _documents(lines: list[Line], columns: list[str]) -> list[tuple[str, list[Line]]]:
    """Each document's name, if any, and its lines. A row without a token never starts one."""
    documents: list[tuple[str, list[Line]]] = [("", [])]
    name, has_tokens, has_ended = "", False, False
    for line, cells in lines:
        name = (DOCUMENT in columns and cells[columns.index(DOCUMENT)].strip()) or name
        if token_of(cells, columns):
            if not has_tokens:
                documents[0] = (name, documents[0][1])
            elif has_ended or name != documents[-1][0]:
                documents.append((name, []))
            has_tokens, has_ended = True, False
        else:
            has_ended |= cells[columns.index(TOKEN)].strip() == _END_OF_DOCUMENT
        documents[-1][1].append((line, cells))
    return documents if has_tokens else []


def read_tokens(first: Line, lines: list[Line], file: InputFile) -> Iterator[Record]:
    """Yield the tokens, joined by spaces. A document ends at "EOF", or where `document` changes."""
    header = [_SEPARATOR.sub(" ", name) for name in first[1]]
    _fit(lines, len(header), file)
    while _unquote(lines, again=True):
        pass
    documents = _documents(lines, column_names(header))
    if not documents:
        raise file.error("the table has a header, but no tokens.")
    unnamed = sum(not name for name, _ in documents)
    for number, (name, own) in enumerate(documents, 1):
        id = name or (file.stem if unnamed == 1 else f"{file.stem}-{number}")
        yield _record(id, header, own, file)
