"""CSV that spreadsheet programs open rightly."""

import codecs
import csv
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, BinaryIO

# Excel breaks a longer cell over several rows.
MAX_CELL = 32_767
_FORMULA_STARTS = ("=", "+", "-", "@")


def _safe_cell(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith(_FORMULA_STARTS):
        value = "'" + value
    return value if len(value) <= MAX_CELL else value[: MAX_CELL - 1] + "…"


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that `write_table` puts before the look of a formula."""
    return cell[1:] if cell[:1] == "'" and cell[1:].lstrip().startswith(_FORMULA_STARTS) else cell


def write_table(
    columns: Sequence[str], rows: Iterable[Mapping[str, Any]], stream: BinaryIO
) -> None:
    """Write a header and rows as UTF-8 with the byte order mark by which Excel knows it.

    Text that would be taken for a formula gets an apostrophe in front. None is an empty cell.
    """
    writer = csv.writer(codecs.getwriter("utf-8-sig")(stream))
    writer.writerow(map(_safe_cell, columns))
    writer.writerows([_safe_cell(row[column]) for column in columns] for row in rows)
