"""Tables for a terminal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from spacy_stwr.formats.display.controls import as_label

# A document's id is printed as a heading above its rows, and not as a column.
_HEADING = "document"


def count_terminal_columns() -> int:
    return Console().width


def percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.1f}"


def _cell(column: str, value: Any) -> str:
    if column == "share":
        return percent(value)
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
    return as_label(str(value or ""))


def print_table(
    columns: Sequence[str], rows: Iterable[tuple[str | None, Sequence[str]]], *, texts: int
) -> None:
    """The first `texts` columns hold text, the others numbers. Each row may have a heading."""
    table = Table(
        *(Column(as_label(name), overflow="fold") for name in columns[:texts]),
        *(Column(name, justify="right", no_wrap=True) for name in columns[texts:]),
        box=box.SIMPLE_HEAD,
        padding=0,
        show_edge=False,
    )
    latest = None
    for heading, cells in rows:
        if heading and heading != latest:
            table.add_row(as_label(latest := heading), style="bold")
        table.add_row(*(as_label(cell) for cell in cells[:texts]), *cells[texts:])
    Console(markup=False, emoji=False, highlight=False).print(table)


def print_rows(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Print a table whose text columns come before its numbers. Shares are shown in percent."""
    rows, shown = list(rows), [column for column in columns if column != _HEADING]
    texts = sum(not any(isinstance(row[name], int | float) for row in rows) for name in shown)
    cells = (
        (row[_HEADING] if _HEADING in columns else None, [_cell(name, row[name]) for name in shown])
        for row in rows
    )
    print_table(["%" if name == "share" else name for name in shown], cells, texts=texts)
