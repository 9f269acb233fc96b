"""Write tables that spreadsheet programs open correctly, as CSV or as a workbook."""

import codecs
import csv
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, BinaryIO

from spacy_stwr.formats.tables.workbook_writer import MAX_CELL, write_workbook

_FORMULA_STARTS = ("=", "+", "-", "@")


def _safe_cell(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith(_FORMULA_STARTS):
        value = "'" + value
    # Excel breaks a longer cell over several rows.
    return value if len(value) <= MAX_CELL else value[: MAX_CELL - 1] + "…"


def unescape_formula(cell: str) -> str:
    """A cell without the apostrophe that `write_table` puts before formula-like text."""
    return cell[1:] if cell[:1] == "'" and cell[1:].lstrip().startswith(_FORMULA_STARTS) else cell


def write_table(
    columns: Sequence[str],
    rows: Iterable[Mapping[str, Any]],
    stream: BinaryIO,
    *,
    as_workbook: bool = False,
    meta: Collection[str] = (),
) -> None:
    """Write a header and rows. None is an empty cell, and `meta` names the columns of metadata.

    CSV is written as UTF-8 with a byte order mark, so that Excel detects the encoding. In CSV, text
    that looks like a formula gets an apostrophe in front.
    """
    if as_workbook:
        write_workbook(columns, rows, stream, meta=meta)
        return
    writer = csv.writer(codecs.getwriter("utf-8-sig")(stream))
    writer.writerow(map(_safe_cell, columns))
    writer.writerows([_safe_cell(row[column]) for column in columns] for row in rows)
