"""What is known about documents: their own metadata, and a user's table with a row for each."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from spacy_stwr.formats.registry import INPUT_FORMATS
from spacy_stwr.formats.tables.user_table import match_key, read_user_table

META_PREFIX = "meta_"
_ID_COLUMNS = ("id", "document", "xmlid", "filename", "file")
_SUFFIXES = "|".join(re.escape(s) for entry in INPUT_FORMATS.values() for s in entry.suffixes)
_FILE = re.compile(rf"(?:.*[/\\])?([^/\\]+)(?:{_SUFFIXES})", re.IGNORECASE)


@lru_cache(maxsize=1024)
def _loose_key(name: str) -> str:
    return re.sub("[-_ ]", "", match_key(name))


def find_key(meta: Collection[str], column: str) -> str | None:
    """The key that a user means: "author_gender" is also "Author Gender", if there is no other."""
    if column in meta:
        return column
    keys = (key for key in meta if _loose_key(str(key)) == _loose_key(column))
    return min(keys, key=lambda key: match_key(key) != match_key(column), default=None)


def find_unknown(columns: Iterable[str], keys: Collection[str]) -> str | None:
    """The message for the first of the columns that is not among the keys, if there is one."""
    for column in columns:
        if find_key(keys, column) is None:
            known = f"The columns are {', '.join(keys)}." if keys else "It has no columns at all."
            return f"The metadata has no column {column!r}. {known}"
    return None


def meta_cell(meta: Mapping[str, Any], column: str) -> Any:
    """A document's value in a column, on one line, or None. A list is joined by " | "."""
    value = None if (key := find_key(meta, column)) is None else meta[key]
    if isinstance(value, list | tuple):
        value = " | ".join(map(str, value))
    return (" ".join(value.split()) or None) if isinstance(value, str) else value


def heading(column: str, taken: Collection[str]) -> str:
    """The name of a column of metadata in a table that has other columns."""
    return META_PREFIX + column if column in taken else column


def _as_id(cell: str) -> str:
    """A cell may contain a document's file path instead of its id."""
    return match_key(found[1] if (found := _FILE.fullmatch(cell)) else cell)


class Metadata:
    """A user's table. Its column of ids is the first in which a document's id is found."""

    def __init__(self, path: Path) -> None:
        self.table = read_user_table(path, _ID_COLUMNS)
        usual = filter(None, map(self.table.find_column, _ID_COLUMNS))
        self._candidates = {column: self._index(column) for column in [*usual, *self.table.columns]}
        self._used: set[int] = set()

    def _index(self, column: str) -> dict[str, list[int]]:
        lines: dict[str, list[int]] = {}
        for line, row in self.table.rows.items():
            lines.setdefault(_as_id(row[column]), []).append(line)
        return lines

    def join(self, id: str, meta: dict[str, Any], book: str | None = None) -> bool:
        """Update a document's metadata from its row, and return whether it has a row.

        A section of a `book` gets that book's row first, but keeps its own title.
        """
        title = {key: meta[key] for key in meta.keys() & {"title"}}
        has_book = book is not None and self._join(book, meta)
        meta |= title
        return self._join(id, meta) or has_book

    def _join(self, id: str, meta: dict[str, Any]) -> bool:
        key = _as_id(id)
        column = next((column for column, ids in self._candidates.items() if key in ids), None)
        if column is None:
            return False
        self._candidates = {column: self._candidates[column]}
        rows, lines = self.table.rows, self._candidates[column][key]
        first, *others = [line for line in lines if rows[line][column] == id] or lines
        if other := next((line for line in others if rows[line] != rows[first]), None):
            raise self.table.error(
                f"{id!r} already has a row, on line {first}. Keep only one of them.", other
            )
        self._used.update([first, *others])
        own = {match_key(name): name for name in meta}
        for name, cell in rows[first].items():
            key = own.get(match_key(name), name)
            meta[key] = self.table.numbers.get((first, name), cell or meta.get(key, ""))
        return True

    def list_unused(self) -> list[str]:
        """The ids of the rows that no document has asked for."""
        column = next(iter(self._candidates))
        rows = self.table.rows.items()
        return [row[column] or f"line {line}" for line, row in rows if line not in self._used]
