"""How a field of a stretch is described. The table itself is `schema.Stretch`."""

import dataclasses
from enum import Enum
from typing import Any, NamedTuple


class Kind(Enum):
    """What a field holds. The last two are lists: of ranges of the text, and of characters' ids."""

    LABEL = "label"
    NUMBER = "number"
    COUNT = "count"
    FLAG = "flag"
    LINKS = "links"
    CAST = "cast"


_LISTS = (Kind.LINKS, Kind.CAST)


class Field(NamedTuple):
    name: str
    kind: Kind
    labels: tuple[str, ...]
    column: str | None

    @property
    def is_list(self) -> bool:
        return self.kind in _LISTS


def describe(kind: Kind, *, labels: tuple[str, ...] = (), column: str | None = None) -> Any:
    """A dataclass field that is None or an empty list until it is set."""
    metadata = {"kind": kind, "labels": labels, "column": column}
    if kind in _LISTS:
        return dataclasses.field(default_factory=list, metadata=metadata)
    return dataclasses.field(default=None, metadata=metadata)


def list_fields(table: type) -> tuple[Field, ...]:
    return tuple(Field(f.name, **f.metadata) for f in dataclasses.fields(table) if f.metadata)
