"""A small table that a user keeps in a spreadsheet, read as it was saved."""

import csv
import hashlib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy_stwr.errors import InputError
from spacy_stwr.formats.inputs import InputFile, ReadOptions
from spacy_stwr.formats.reading import find_format
from spacy_stwr.formats.registry import XLSX
from spacy_stwr.formats.tables.csv_reader import MAX_TITLE_ROWS, AnyRow, find_header, read_table
from spacy_stwr.formats.tables.spreadsheet import unescape_formula
from spacy_stwr.formats.tables.workbook_reader import read_sheet

MAX_TABLE_BYTES = 100_000_000
# R and ELTeC write this for an empty cell.
_MISSING = "NA"


def match_key(name: str) -> str:
    """Normalise a column's name, an id or a character's name for comparison."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


@dataclass(frozen=True)
class UserTable:
    """`rows` has the cells of each line by column. `checksum` is that of the file's bytes.

    `numbers` has the values of a workbook's non-text cells, by line and column.
    """

    name: str
    checksum: str
    columns: list[str]
    rows: dict[int, dict[str, str]]
    numbers: dict[tuple[int, str], float]

    def find_column(self, name: str) -> str | None:
        return next((own for own in self.columns if match_key(own) == match_key(name)), None)

    def error(self, cause: str, line: int) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}")


def _open(path: Path) -> InputFile:
    try:
        with path.open("rb") as stream:
            file = InputFile(str(path), stream.read(MAX_TABLE_BYTES + 1), ReadOptions())
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    if len(file.data) > MAX_TABLE_BYTES:
        raise file.error(
            f"the file is larger than the limit of {MAX_TABLE_BYTES // 10**6} MB for a table."
        )
    return file


def _decode(file: InputFile) -> str:
    try:
        return file.decode()
    except InputError as error:
        # --encoding applies only to the texts, so it must not be suggested here.
        cause = str(error).removeprefix(f"{file.name}: ").partition(" Correct it, or")[0]
        raise file.error(f"{cause} Save it as CSV in UTF-8.") from None


def _fullest_row(text: str) -> list[str]:
    """The header, where no column's name is known: a title above it fills fewer cells."""
    lines = [line[:100_000] for line in text.splitlines()[:MAX_TITLE_ROWS]]
    rows = (next(csv.reader([line], delimiter=mark)) for line in lines for mark in ",;\t")
    return max(([cell for cell in row if cell.strip()] for row in rows), key=len, default=[])


def _read_delimited(file: InputFile, expected: Sequence[str]) -> tuple[AnyRow, list[AnyRow]]:
    text = _decode(file)
    known = next((name for name in expected if find_header(text, name, file)), None)
    if not (known := known or next(iter(_fullest_row(text)), None)):
        raise file.error("the table is empty.")
    return read_table(text, known, file)


def _read_workbook(file: InputFile, expected: Sequence[str]) -> tuple[AnyRow, list[AnyRow]]:
    sheet = read_sheet(file)
    header = next(filter(None, map(sheet.find_header, expected)), sheet.fullest_row())
    return header, sheet.below(header)


def _tidy(value: object) -> str:
    cell = unescape_formula(unicodedata.normalize("NFC", str(value)).strip())
    return "" if cell == _MISSING else cell


def read_user_table(path: Path, expected: Sequence[str]) -> UserTable:
    """Read the table whose header is the row with one of the `expected` columns, if any has one."""
    read = _read_workbook if find_format(file := _open(path)) == XLSX else _read_delimited
    (line, header), rows = read(file, expected)
    places = {place: name for place, cell in enumerate(header) if (name := _tidy(cell))}
    keys = list(map(match_key, places.values()))
    if twice := [name for name in places.values() if keys.count(match_key(name)) > 1]:
        raise file.error(f"two columns are named {twice[0]!r}. Rename one of them.", line)
    cells = {
        line: {
            name: _tidy(row[place]) if place < len(row) else "" for place, name in places.items()
        }
        for line, row in rows
    }
    numbers = {
        (line, name): row[place]
        for line, row in rows
        for place, name in places.items()
        if place < len(row) and not isinstance(row[place], str)
    }
    checksum = hashlib.sha256(file.data).hexdigest()
    return UserTable(file.name, checksum, list(places.values()), cells, numbers)
