"""Excel output: one sheet, written with XlsxWriter."""

import io
import re
import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from spacy_stwr.errors import OutputError, StwrWarning

# Excel's limits. It counts the length of a cell in UTF-16.
MAX_CELL, MAX_ROWS = 32_767, 1_048_576
# Excel keeps 15 digits, and its calendar is wrong before March 1900.
_LARGEST, _FIRST_DAY = 10**15, "1900-03-01"
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")
_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?")
_WIDEST = 60


def _as_value(cell: Any) -> Any:
    """Convert metadata that looks like an integer or a date. "007" and "1.234" stay text."""
    if isinstance(cell, str) and _INTEGER.fullmatch(cell):
        return int(cell)
    if isinstance(cell, str) and (found := _DATE.fullmatch(cell)) and cell >= _FIRST_DAY:
        with suppress(ValueError):
            return (datetime if found[1] else date).fromisoformat(cell)
    return cell


def _fit(text: str) -> tuple[str, bool]:
    """The text as a cell can hold it, and whether it was cut."""
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * MAX_CELL:
        return units.decode("utf-16-le"), False
    return units[: 2 * MAX_CELL - 2].decode("utf-16-le", "ignore") + "…", True


class _Sheet:
    def __init__(self, book: Any) -> None:
        self.sheet = book.add_worksheet()
        self._days = book.add_format({"num_format": "yyyy-mm-dd"})
        self._times = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        # In a cell of this format, "=1" and "3.4." stay text after an edit too.
        self._text = book.add_format({"num_format": "@"})
        self.widths: dict[int, int] = {}

    def put(self, row: int, column: int, value: Any, style: Any = None) -> bool:
        """Write a cell, and say whether it had to be cut."""
        is_cut = False
        if value is None or value == "":
            return is_cut
        if isinstance(value, bool):
            self.sheet.write_boolean(row, column, value)
        elif isinstance(value, int | float) and abs(value) < _LARGEST:
            self.sheet.write_number(row, column, value)
        elif isinstance(value, date):
            style = self._times if isinstance(value, datetime) else self._days
            self.sheet.write_datetime(row, column, value, style)
        else:
            value, is_cut = _fit(str(value))
            # Excel shows a longer text of that format as "###".
            style = style or (self._text if len(value) <= 255 else None)
            self.sheet.write_string(row, column, value, style)
        self.widths[column] = max(self.widths.get(column, 0), len(str(value)))
        return is_cut


def _fill(
    book: Any, columns: Sequence[str], rows: Iterable[Mapping[str, Any]], meta: Collection[str]
) -> list[str]:
    """Add the sheet, and describe the cells that were cut."""
    cut = []
    table, bold, number = _Sheet(book), book.add_format({"bold": True}), 0
    for place, name in enumerate(columns):
        table.put(0, place, name, bold)
    for number, row in enumerate(rows, 1):
        if number >= MAX_ROWS:
            raise OutputError(
                f"A workbook can have at most {MAX_ROWS - 1:,} rows below its header. Write CSV "
                "instead, or give a folder as the output to get one file for each input."
            )
        for place, name in enumerate(columns):
            if table.put(number, place, _as_value(row[name]) if name in meta else row[name]):
                cut.append(f"{str(row[columns[0]])[:60]}: the {name!r} in row {number + 1}")
    for place, width in table.widths.items():
        table.sheet.set_column(place, place, min(width + 4, _WIDEST))
    table.sheet.freeze_panes(1, 0)
    table.sheet.autofilter(0, 0, number, len(columns) - 1)
    return cut


def write_workbook(
    columns: Sequence[str],
    rows: Iterable[Mapping[str, Any]],
    stream: BinaryIO,
    *,
    meta: Collection[str] = (),
) -> None:
    """Write a header and rows. Only in the `meta` columns is text converted to numbers or dates."""
    from xlsxwriter import Workbook

    buffer = io.BytesIO()
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        Workbook(buffer, {"constant_memory": True, "tmpdir": folder}) as book,
    ):
        book.set_properties({"created": datetime(2000, 1, 1)})  # The same rows, the same bytes.
        cut = _fill(book, columns, rows, meta)
    stream.write(buffer.getvalue())
    if cut:
        more = f", as well as {len(cut) - 1:,} more" * (len(cut) > 1)
        cause = f"is cut off at Excel's limit of {MAX_CELL:,} characters{more}."
        warnings.warn(StwrWarning(f"{cut[0]} {cause}"), stacklevel=1)
