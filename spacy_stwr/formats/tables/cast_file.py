"""The table that `cast` writes, and that a user corrects and gives back."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from spacy_stwr.cast import FEMALE, GENDERS, GROUP, MALE, Character, make_id
from spacy_stwr.errors import InputError, StwrWarning
from spacy_stwr.formats.splitting import find_origin
from spacy_stwr.formats.tables.name_index import NameIndex
from spacy_stwr.formats.tables.user_table import UserTable, match_key, read_user_table
from spacy_stwr.schema import Record

CHARACTER_COLUMNS = ("id", "name", "names", "descriptions", "gender")
NARRATOR = "ich"
_COUNTS = ("section", "utterances", "words", "share")
_GENDERS: dict[str, str | None] = {
    **dict.fromkeys((FEMALE, "f", "w", "weiblich", "woman", "frau"), FEMALE),
    **dict.fromkeys((MALE, "m", "männlich", "man", "mann"), MALE),
    **dict.fromkeys((GROUP, "gruppe"), GROUP),
    **dict.fromkeys(("", "-", "?", "none", "n/a", "unknown", "unbekannt")),
}
_HEAD_BYTES = 4000
_XML_ID = re.compile(r"[^\W\d][\w.-]*")


def character_cells(character: Character) -> dict[str, Any]:
    """A character's cells in CHARACTER_COLUMNS."""
    names = dict.fromkeys([*character.names, *[NARRATOR] * character.narrator])
    lists = [" | ".join(names), " | ".join(character.descriptions)]
    values = [character.id, character.name, *lists, character.gender]
    return dict(zip(CHARACTER_COLUMNS, values, strict=True))


@dataclass(frozen=True)
class CastRow:
    """A row of the file. `document` and `id` are the raw cells, and may be empty."""

    line: int
    document: str
    id: str
    character: Character


Listed = tuple[Character, list[CastRow]]


def _split(cell: str, name: str) -> list[str]:
    """People also type lists with commas, semicolons or line breaks."""
    marks = r"\|" if "|" in cell or cell == name else r"[,;\r\n]"
    return [item for part in re.split(marks, cell) if (item := " ".join(part.split()))]


def _read_row(table: UserTable, line: int, cells: dict[str, str]) -> CastRow:
    if not (name := " ".join(cells["name"].split())):
        raise table.error("this character has no name.", line)
    if (gender := match_key(cells["gender"])) not in _GENDERS:
        known = ", ".join(GENDERS)
        raise table.error(
            f"the gender is {cells['gender']!r}. Use one of {known}, or leave the cell empty.", line
        )
    names = _split(cells["names"], name)
    character = Character(
        name=name,
        names=[other for other in names if match_key(other) != NARRATOR],
        descriptions=_split(cells["descriptions"], name),
        gender=_GENDERS[gender],
        narrator=NARRATOR in map(match_key, [name, *names]),
        manual=True,
    )
    return CastRow(line, cells["document"], cells["id"], character)


def _distinct(lists: Iterable[list[str]]) -> list[str]:
    return list(dict.fromkeys(item for items in lists for item in items))


def _group(rows: list[CastRow]) -> dict[str, list[CastRow]]:
    groups: dict[str, list[CastRow]] = {}
    for row in rows:
        groups.setdefault(match_key(row.character.name), []).append(row)
    return groups


def _list_aliases(row: CastRow) -> list[str]:
    c = row.character
    return [row.id, c.name, *c.names, *c.descriptions, *[NARRATOR] * c.narrator]


def list_ids(record: Record) -> list[str]:
    """The values of the column `document` that match a record: its id, and its book's id."""
    return [match_key(id) for id in (record.id, *(find_origin(record) or ())[:1])]


@dataclass(frozen=True)
class CastFile:
    """`rows` maps the `match_key` of a document's id to its rows. The key "" applies to all."""

    name: str
    checksum: str
    rows: dict[str, list[CastRow]]

    def _merge(self, rows: list[CastRow], id: str) -> Character:
        parts = [row.character for row in rows]
        genders = list(dict.fromkeys(part.gender for part in parts if part.gender))
        if len(genders) > 1:
            cause = (
                f"the rows for {parts[0].name!r} differ in gender. The first, {genders[0]!r}, is "
                "used."
            )
            warnings.warn(StwrWarning(f"{self.name}, line {rows[0].line}: {cause}"), stacklevel=1)
        return replace(
            parts[0],
            id=id,
            names=_distinct(part.names for part in parts),
            descriptions=_distinct(part.descriptions for part in parts),
            gender=genders[0] if genders else None,
            narrator=any(part.narrator for part in parts),
        )

    def has_rows(self, record: Record) -> bool:
        return any(key in self.rows for key in ("", *list_ids(record)))

    def _index(self, document: str) -> tuple[dict[str, list[CastRow]], NameIndex]:
        groups = _group(self.rows.get(document, []))
        aliases = {name: chain(*map(_list_aliases, rows)) for name, rows in groups.items()}
        return groups, NameIndex(aliases)

    @cached_property
    def _common(self) -> tuple[dict[str, list[CastRow]], NameIndex]:
        return self._index("")

    def group_rows(self, record: Record) -> list[list[CastRow]]:
        """A document's rows, grouped by the character's name.

        If many rows apply to all texts, a short text gets only those that it may mention. Likewise,
        a section gets only those rows of its book that it mentions.
        """
        id, *books = list_ids(record)
        own = _group(self.rows.get(id, []) if id else [])
        for groups, index in map(self._index, books):
            named = index.find_named(record)
            own |= {
                name: own.get(name, []) + rows for name, rows in groups.items() if name in named
            }
        common, index = self._common
        names = index.find(record) | {name for name in own if name in common}
        for name in sorted(names, key=lambda name: common[name][0].line):
            own[name] = own.get(name, []) + common[name]
        return list(own.values())

    def characters(self, record: Record) -> Iterator[Listed]:
        """A document's characters, each with the rows that it was made of."""
        groups, taken = self.group_rows(record), set[str]()
        reserved = {row.id for rows in groups for row in rows}
        for rows in groups:
            ids = (row.id for row in rows if _XML_ID.fullmatch(row.id) and row.id not in taken)
            id = next(ids, None) or make_id(rows[0].character.name, taken | reserved)
            taken.add(id)
            yield self._merge(rows, id), rows


def is_cast_table(path: Path) -> bool:
    """Whether a file is a cast, either written by `cast` or created by the user."""
    try:
        with path.open("rb") as stream:
            head = stream.read(_HEAD_BYTES)
        has_name = head.startswith(b"PK") or b"name" in head.replace(b"\0", b"").lower()
        columns = set(map(match_key, read_user_table(path, ["name"]).columns if has_name else ()))
    except InputError:
        return False
    is_plain = columns <= {"document", *CHARACTER_COLUMNS, *_COUNTS}
    return "name" in columns and (is_plain or bool(columns & {"names", "descriptions"}))


def read_cast_file(path: Path) -> CastFile:
    table = read_user_table(path, ["name"])
    columns = {name: table.find_column(name) for name in ("document", *CHARACTER_COLUMNS)}
    if not columns["name"]:
        found = ", ".join(repr(column[:30]) for column in table.columns)
        raise InputError(f"{path}: a cast needs a column 'name'. The columns are {found}.")
    unread = [name for name in table.columns if match_key(name) not in (*columns, *_COUNTS)]
    if unread and not all(columns[name] for name in ("names", "descriptions", "gender")):
        cause = (
            f"{unread[0]!r} is ignored. The columns of a cast are name, names, descriptions and "
            "gender."
        )
        warnings.warn(StwrWarning(f"{path}: the column {cause}"), stacklevel=1)
    rows: dict[str, list[CastRow]] = {}
    for line, row in table.rows.items():
        cells = {name: row[column] if column else "" for name, column in columns.items()}
        # A row with none of these is a sum or a remark.
        if any(cells[name] for name in ("name", "names", "descriptions")):
            rows.setdefault(match_key(cells["document"]), []).append(_read_row(table, line, cells))
    return CastFile(table.name, table.checksum, rows)
