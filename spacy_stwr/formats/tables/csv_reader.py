"""CSV input: one text per row, with the other columns as its metadata."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from spacy_stwr.errors import InputError
from spacy_stwr.formats.inputs import MAX_BYTES, InputFile
from spacy_stwr.schema import Record

# The header must be within this many rows. A title and empty rows may come before it.
MAX_TITLE_ROWS = 20

# A table with these columns is one that we wrote.
_OUR_TABLES = {
    "table of stretches": {"document", "type", "start_char", "end_char", "text"},
    "script": {"document", "section", "character", "gender", "start_char", "end_char", "text"},
}
_LINE = re.compile(r"[^\r\n]*(?:\r{0,2}\n|\r)|[^\r\n]+")

Row = tuple[int, list[str]]
# A workbook's cells may be numbers too.
AnyRow = tuple[int, list[Any]]


def split_lines(text: str) -> Iterator[str]:
    """Each line with its end, without a copy of the whole text."""
    return (line[0] for line in _LINE.finditer(text))


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    quoted: bool = True

    def rows(self, text: str, file: InputFile) -> Iterator[Row]:
        """Each row that is not empty, with the line on which it starts."""
        csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
        reader = csv.reader(
            split_lines(text),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        line = 1
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise file.error(
                f'a cell\'s quotation marks do not match ({error}). Inside "…", write " as "".',
                line,
            ) from None


# Many programs write tab-separated text with no quoting at all.
_DIALECTS = [*map(_Dialect, ",;\t|"), _Dialect("\t", quoted=False)]


def column_key(name: object) -> str:
    return str(name).strip().casefold()


def name_our_table(header: Iterable[object]) -> str | None:
    """The name of our own output table that has these columns, or None."""
    keys = set(map(column_key, header))
    return next((name for name, columns in _OUR_TABLES.items() if keys >= columns), None)


def _top_rows(text: str, file: InputFile) -> Iterator[tuple[_Dialect, list[Row]]]:
    """The rows among which the header must be, as far as each dialect can read them."""
    for dialect in _DIALECTS:
        rows: list[Row] = []
        with suppress(InputError):
            rows.extend(islice(dialect.rows(text, file), MAX_TITLE_ROWS))
        yield dialect, rows


def find_header(text: str, column: str, file: InputFile) -> list[tuple[_Dialect, Row]]:
    """The dialects in which a row names the column and is widest, each with that row."""
    found = []
    for dialect, rows in _top_rows(text, file):
        found += [(dialect, row) for row in rows if column_key(column) in map(column_key, row[1])][
            :1
        ]
    width = max((len(cells) for _, (_, cells) in found), default=0)
    return [(dialect, header) for dialect, header in found if len(header[1]) == width]


def name_missing_column(column: str, header: Sequence[Any]) -> str:
    names = ", ".join(repr(str(name)[:30]) for name in header[:12])
    return (
        f"no column is named {column!r}; the first row has {names or 'nothing'}. Use "
        "--text-column to say which column contains the texts"
    )


def _missing_column(text: str, column: str, file: InputFile) -> InputError:
    first_rows = (rows[0][1] for _, rows in _top_rows(text, file) if rows)
    cause = name_missing_column(column, max(first_rows, key=len, default=[]))
    return file.error(f"{cause}. If each row is a token, name its column 'tok'.")


def _read_rows(text: str, dialect: _Dialect, header: Row, file: InputFile) -> list[Row]:
    width = len(header[1])
    rows = [row for row in dialect.rows(text, file) if row[0] > header[0] and row[1] != header[1]]
    for line, cells in rows:
        if "".join(cells[width:]).strip() or (len(cells) < width and not dialect.quoted):
            raise file.error(
                f"the row has {len(cells)} cells, but the header has {width}. If a text contains "
                f'{dialect.delimiter!r}, enclose it in "…".',
                line,
            )
    return rows


def _find_merged_rows(rows: list[Row], dialect: _Dialect, width: int) -> int | None:
    """The first line with a quoted cell whose further lines all look like rows themselves."""
    # In a sentence, a space follows a comma or semicolon.
    delimiter = re.compile(re.escape(dialect.delimiter) + "(?! )")
    for line, cells in rows:
        for index, cell in enumerate(cells):
            _, *rest = [*filter(str.strip, split_lines(cell))] or [""]
            counts = [len(delimiter.findall(part)) for part in rest]
            if (
                rest
                and width > 1
                and counts == [width - 1] * (len(rest) - 1) + [index]
                and any(counts)
            ):
                return line
    return None


def read_table(text: str, column: str, file: InputFile) -> tuple[Row, list[Row]]:
    """The header and the rows below it. With one column, only the rows show the delimiter.

    A speech's opening quotation mark may be mistaken for the start of a quoted cell, which then
    absorbs the rows up to the next mark. A dialect that does this is the last choice.
    """
    errors: list[InputError] = []
    doubtful = []
    for dialect, header in find_header(text, column, file):
        if dialect.quoted or len(header[1]) > 1 or not errors:
            try:
                rows = _read_rows(text, dialect, header, file)
            except InputError as error:
                errors.append(error)
                continue
            if not (line := _find_merged_rows(rows, dialect, len(header[1]))):
                return header, rows
            doubtful.append((line, header, rows))
    if not doubtful:
        raise errors[0] if errors else _missing_column(text, column, file)
    line, header, rows = doubtful[0]
    file.warn(
        'a cell that starts with " continues over lines that look like separate rows. If they '
        'are, enclose each text in "…", and write " inside it as "".',
        line,
    )
    return header, rows


def _names(header: list[str]) -> list[str]:
    """A distinct name for each column."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip() or "column"
        names[f"{name} {number}" if name in names or not cell.strip() else name] = None
    return list(names)


def _strip(cell: Any) -> Any:
    return cell.strip() if isinstance(cell, str) else cell


def to_records(top: AnyRow, rows: list[AnyRow], column: str, file: InputFile) -> Iterator[Record]:
    """Yield a record for each row that has a text.

    Its id is the cell `id`, else the file's name and the row's number.
    """
    line, header = top[0], list(map(str, top[1]))
    keys, names = list(map(column_key, header)), _names(header)
    if keys.count(column_key(column)) > 1:
        raise file.error(f"two columns are named {column!r}. Rename one of them.", line)
    if ours := name_our_table(header):
        file.warn(
            f"this looks like a {ours} that spacy-stwr wrote. Each row is read as a separate "
            "text, and edits to its labels are ignored. To correct labels, run 'spacy-stwr "
            "review' on the book."
        )
    for number, (_, cells) in enumerate(rows, 1):
        row = dict(zip(names, cells + [""] * len(names), strict=False))
        content = str(row.pop(names[keys.index(column_key(column))]))
        id = (
            str(row.pop(names[keys.index("id")], "")).strip()
            if "id" in keys and column_key(column) != "id"
            else ""
        )
        meta = {
            name: _strip(row[name])
            for name, key in zip(names, keys, strict=False)
            if name in row and (key or _strip(row[name]) != "")
        }
        if content.strip():
            yield Record(id or f"{file.stem}-{number}", content, meta=meta)


def read_texts(text: str, column: str, file: InputFile) -> Iterator[Record]:
    return to_records(*read_table(text, column, file), column, file)
