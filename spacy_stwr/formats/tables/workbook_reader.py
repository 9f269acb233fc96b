"""Excel input: the first sheet of a workbook, read with openpyxl."""

import io
import re
import warnings
import zipfile
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime, time
from itertools import islice
from typing import Any, NamedTuple

from spacy_stwr.errors import InputError
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.tables.csv_reader import (
    MAX_TITLE_ROWS,
    column_key,
    name_missing_column,
    name_our_table,
    to_records,
)
from spacy_stwr.schema import Record

# Pictures do not count.
MAX_UNPACKED_BYTES = 200_000_000
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]+\d+:[A-Z]+\d+)")
_FORMULA, _ERROR, _NUMBER = "f", "e", "n"

Cell = str | int | float | bool
Row = tuple[int, list[Cell]]


class Sheet(NamedTuple):
    """The rows that are not empty, each with its number."""

    name: str
    rows: list[Row]

    def find_header(self, column: str) -> Row | None:
        top = self.rows[:MAX_TITLE_ROWS]
        return next((row for row in top if column_key(column) in map(column_key, row[1])), None)

    def fullest_row(self) -> Row:
        """The header, where no column's name is known: a title above it fills fewer cells."""
        return max(self.rows[:MAX_TITLE_ROWS], key=lambda row: len({*row[1]} - {""}))

    def below(self, header: Row) -> list[Row]:
        return [row for row in self.rows if row[0] > header[0] and row[1] != header[1]]


@contextmanager
def _open(file: InputFile, *, formulas: bool) -> Iterator[Sequence[Any]]:
    """The visible sheets. A formula's cell holds either the formula or its last result."""
    from openpyxl import load_workbook

    try:
        parts = zipfile.ZipFile(stream := io.BytesIO(file.data)).infolist()
        if sum(p.file_size for p in parts if "/media/" not in p.filename) > MAX_UNPACKED_BYTES:
            raise file.error(
                f"the file unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB. "
                "Split it into smaller files."
            )
        # openpyxl warns of all that it could not write back, such as a list of choices.
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(stream, read_only=True, data_only=not formulas, keep_links=False)
            if not (sheets := [s for s in book.worksheets if s.sheet_state == "visible"]):
                raise file.error(
                    "the file has no visible sheet that can be read. Save it as an Excel Workbook."
                )
            sheets[0].reset_dimensions()  # Some programs state a wrong size.
            yield sheets
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no exception of its own for a damaged file.
        raise file.error(f"this is not an Excel workbook, or it is damaged: {error}.") from None


def _list_cells(sheet: Any) -> Iterator[Any]:
    return (cell for row in sheet.iter_rows() for cell in row if hasattr(cell, "row"))


def _plain(cell: Any) -> Cell:
    """A value that JSON can hold. A date is written as 2024-01-20."""
    from openpyxl.utils.escape import unescape

    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return str(value)
    if isinstance(value, float):
        value = float(f"{value:.15g}")  # Excel shows no more digits.
        value = int(value) if value.is_integer() else value
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, int | float):
        return value
    # Escapes count in UTF-16, so two of them may be one character.
    return unescape(str(value or "")).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _fill_merged(sheet: Any, cells: dict[tuple[int, int], Cell]) -> None:
    """Copy the value of a vertically merged cell to each of its rows."""
    from openpyxl.utils import range_boundaries

    rows = sorted({row for row, _ in cells})
    with sheet._get_source() as source:  # A read-only sheet does not list them.
        for found in _MERGED.findall(source.read()):
            column, first, _, last = range_boundaries(found.decode())
            if (first, column) in cells:
                below = rows[bisect_right(rows, first) : bisect_right(rows, last)]
                cells.update({(row, column): cells[first, column] for row in below})


def read_sheet(file: InputFile) -> Sheet:
    with _open(file, formulas=True) as (sheet, *others):
        found = {(c.row, c.column): c for c in _list_cells(sheet) if c.value is not None}
        if formulas := {place for place, cell in found.items() if cell.data_type == _FORMULA}:
            with _open(file, formulas=False) as (results, *_):
                computed = ((c.row, c.column, c) for c in _list_cells(results))
                found |= {(y, x): cell for y, x, cell in computed if (y, x) in formulas}
        errors = [cell for cell in found.values() if cell.data_type == _ERROR]
        unknown = [c for c in found.values() if c.value is None and c.data_type == _NUMBER]
        values = ((place, _plain(c)) for place, c in found.items() if c.data_type != _ERROR)
        cells = {place: value for place, value in values if str(value).strip()}
        _fill_merged(sheet, cells)
        names = [other.title for other in others if any(map(any, islice(other.values, 100)))]
    for faulty, cause in (
        (errors, f"the error {errors and errors[0].value}"),
        (unknown, "a formula without a result. Open the file in Excel and save it"),
    ):
        if faulty:
            more = f" The same applies to {len(faulty) - 1:,} more." * (len(faulty) > 1)
            file.warn(
                f"cell {faulty[0].coordinate} is read as empty, because it contains {cause}.{more}"
            )
    if names:
        file.warn(
            f"only the first sheet is read. These are skipped: {', '.join(map(repr, names))}."
        )
    if not cells:
        raise file.error(f"the first sheet, {sheet.title!r}, is empty.")
    numbers, columns = (sorted({*axis}) for axis in zip(*cells, strict=True))
    rows = [(row, [cells.get((row, column), "") for column in columns]) for row in numbers]
    return Sheet(sheet.title, rows)


def list_sheets(file: InputFile) -> list[str]:
    with _open(file, formulas=True) as (sheet, *_):
        return sheet.parent.sheetnames


def lacks_texts(file: InputFile) -> bool:
    """Whether a workbook has no column of texts. A damaged one may have one."""
    column = column_key(file.options.text_column or "text")
    with suppress(InputError), _open(file, formulas=False) as (sheet, *_):
        top = islice(filter(any, sheet.values), MAX_TITLE_ROWS)
        return not any(column in map(column_key, row) and not name_our_table(row) for row in top)
    return False


def read_workbook(file: InputFile) -> Iterator[Record]:
    sheet, column = read_sheet(file), file.options.text_column or "text"
    if not (header := sheet.find_header(column)):
        cause = name_missing_column(column, sheet.fullest_row()[1])
        raise file.error(f"in the first sheet, {sheet.name!r}, {cause}.")
    yield from to_records(header, sheet.below(header), column, file)
