"""Read stretches from the columns of a table with one token per row."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from spacy_stwr.formats.corpus_labels import (
    IGNORED_TYPE,
    NO_ID,
    ROLES_BY_NAME,
    TYPE_NAMES,
    TYPES_BY_NAME,
    number_utterances,
)
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.schema import (
    INDIRECT,
    MEDIA,
    MEDIUM,
    NONFACTUAL,
    SPAN,
    TYPES,
    Extent,
    Stretch,
    in_text_order,
)

PREDICTED, OUTSIDE, NONE = "_pred", "x", "-"
STACKED = f"stwr{PREDICTED}"
# After an entry of that column: what a person has set or confirmed.
MANUAL = {SPAN: "manual", MEDIUM: "manual-medium"}
STACKED_LAYERS = (*TYPES, MEDIUM, NONFACTUAL)
LABEL_COLUMNS = {"cat"} | {
    name.lower() + suffix
    for name in ("stwr", *TYPES_BY_NAME, *ROLES_BY_NAME)
    for suffix in ("", PREDICTED)
}
_EMPTY = ("", OUTSIDE, NONE)
_VALUES = re.compile("[_ ]")

Key = TypeVar("Key")
Labelled = tuple[list[Stretch], tuple[str, ...]]


@dataclass(slots=True)
class Row:
    """A token's line number, its characters in the text, and its labels by lower-case column."""

    line: int
    extent: Extent
    cells: dict[str, str]


def _runs(rows: list[Row], keys: Callable[[Row], Iterable[Key]]) -> list[tuple[Key, Row, Extent]]:
    """For each run of rows that share a key: the key, the first row, and the run's extent."""
    runs: list[tuple[Key, Row, Extent]] = []
    current: dict[Key, int] = {}
    for row in rows:
        previous, current = current, {}
        for key in dict.fromkeys(keys(row)):
            index = current[key] = previous.get(key, len(runs))
            if index == len(runs):
                runs.append((key, row, row.extent))
            runs[index] = (key, runs[index][1], (runs[index][2][0], row.extent[1]))
    return runs


def _entries(row: Row, column: str) -> list[str]:
    return [] if row.cells[column] in _EMPTY else row.cells[column].split("|")


def _stacked(rows: list[Row], column: str, file: InputFile) -> Iterator[tuple[Stretch, str]]:
    """Stretches and their ids from cells such as "direct.speech.1|reported.speech.2.nonfact"."""
    for entry, row, extent in _runs(rows, lambda row: _entries(row, column)):
        modes, content, id, *flags = (entry + "..").split(".")
        if modes == IGNORED_TYPE:
            continue
        types = [TYPES_BY_NAME.get(mode, "") for mode in _VALUES.split(modes)]
        media = [] if content == NONE else _VALUES.split(content)
        if not (all(types) and set(media) <= set(MEDIA) and id):
            raise file.error(
                f"{entry!r} in column {column!r} does not have the form type.medium.id.", row.line
            )
        stretch = Stretch(*extent, types[0], nonfactual="nonfact" in flags)
        stretch.medium, stretch.other_media = media[0] if media else None, tuple(media[1:])
        stretch.other_types = tuple(types[1:])
        stretch.manual = tuple(name for name, flag in MANUAL.items() if flag in flags)
        yield stretch, id


def _read_stacked(rows: list[Row], column: str, roles: dict[str, str], file: InputFile) -> Labelled:
    stretches = list(_stacked(rows, column, file))
    number_utterances(stretches)
    for name, role in roles.items():

        def ids(row: Row, name: str = name) -> list[str]:
            return [
                id
                for e in _entries(row, name)
                for id in e.partition(".")[2].split(".")[0].split("_")
            ]

        links: dict[str, list[Extent]] = defaultdict(list)
        for id, _, extent in _runs(rows, ids):
            links[id].append(extent)
        for stretch, id in stretches:
            stretch.links(role).extend(links[id] if id != NO_ID else ())
    return [stretch for stretch, _ in stretches], (*STACKED_LAYERS, *roles.values())


def _read_flat(rows: list[Row], columns: dict[str, str], file: InputFile) -> Labelled:
    """Stretches from columns that each hold one type's name or x."""

    def types(row: Row) -> Iterator[str]:
        for column, type in columns.items():
            value = row.cells[column]
            if value.lower() in (type, TYPE_NAMES[type].lower()):
                yield type
            elif value.lower() not in _EMPTY:
                raise file.error(
                    f"column {column!r} contains {value!r}, but must contain {TYPE_NAMES[type]!r} "
                    "or 'x'.",
                    row.line,
                )

    return [Stretch(*extent, type) for type, _, extent in _runs(rows, types)], (*columns.values(),)


def _read(rows: list[Row], columns: list[str], suffix: str, file: InputFile) -> Labelled | None:
    if (stacked := f"stwr{suffix}") in columns:
        roles = {name.lower() + suffix: role for name, role in ROLES_BY_NAME.items()}
        return _read_stacked(rows, stacked, {c: roles[c] for c in roles if c in columns}, file)
    flat = {name.lower() + suffix: type for name, type in TYPES_BY_NAME.items()}
    if flat := {column: type for column, type in flat.items() if column in columns}:
        return _read_flat(rows, flat, file)
    if "cat" in columns:
        found = {row.cells["cat"] for row in rows} - set(_EMPTY) or {INDIRECT}
        if len(found) == 1 and (type := TYPES_BY_NAME.get(found.pop())):
            return _read_flat(rows, {"cat": type}, file)
    return None


def read_labels(
    rows: list[Row], columns: list[str], suffix: str, file: InputFile
) -> Labelled | None:
    """The stretches and layers of the columns with a suffix: none for gold, or PREDICTED."""
    labelled = _read(rows, columns, suffix, file)
    return labelled and (in_text_order(labelled[0]), labelled[1])
