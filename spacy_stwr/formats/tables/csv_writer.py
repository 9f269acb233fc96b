"""One stretch per row, as CSV or in a workbook."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, BinaryIO

from spacy_stwr.fields import Kind
from spacy_stwr.formats.tables.concordance import unwrap, words_after, words_before
from spacy_stwr.formats.tables.metadata import heading, meta_cell
from spacy_stwr.formats.tables.spreadsheet import write_table
from spacy_stwr.schema import FIELDS, Record, Section, find_levels, in_text_order

# Users' scripts may rely on the order of these columns. New fields are appended.
_PLACED = (
    *("document", "section", "utterance", "type", "medium", "level", "score", "nonfactual"),
    *("start_char", "end_char", "text", "frame", "cue", "speaker"),
    *("character", "character_score", "addressee", "gender"),
)
COLUMNS = tuple(dict.fromkeys([*_PLACED, *(field.column for field in FIELDS if field.column)]))
_CONTEXT = ("before", "after")


def name_sections(sections: list[Section], positions: list[int]) -> Iterator[str | None]:
    """The name of the innermost section at each position. Positions must be ascending."""
    counts: dict[str, int] = {}
    waiting = []
    for section in sorted(sections, key=lambda s: (s.start_char, s.level)):
        counts[section.kind] = counts.get(section.kind, 0) + 1
        waiting.append((section, section.title or f"{section.kind} {counts[section.kind]}"))
    waiting.reverse()
    begun = []
    for position in positions:
        while waiting and waiting[-1][0].start_char <= position:
            begun.append(waiting.pop())
        while begun and begun[-1][0].end_char <= position:
            begun.pop()
        yield begun[-1][1] if begun else None


def join_cells(values: Iterable[str | None]) -> str | None:
    return " | ".join(filter(None, values)) or None


def _meta_columns(meta: Sequence[str]) -> dict[str, str]:
    return {heading(column, (*COLUMNS, *_CONTEXT)): column for column in meta}


def stretch_rows(
    record: Record, *, context: int | None = None, meta: Sequence[str] = ()
) -> Iterator[dict[str, Any]]:
    """One row for each stretch. Several mentions or characters are joined by " | ".

    `context` adds that many words before and after the stretch, and `meta` adds metadata columns.
    """
    known = {name: meta_cell(record.meta, column) for name, column in _meta_columns(meta).items()}
    cast = {character.id: character for character in record.cast or ()}
    cells: dict[Kind, Callable[[Any], Any]] = {
        Kind.LINKS: lambda extents: join_cells(unwrap(record.text[slice(*e)]) for e in extents),
        Kind.CAST: lambda ids: join_cells(cast[id].name for id in ids),
    }
    stretches = in_text_order(record.stretches or ())
    levels = find_levels((s.start_char, s.end_char) for s in stretches)
    sections = name_sections(record.sections, [s.start_char for s in stretches])
    for s, level, section in zip(stretches, levels, sections, strict=True):
        row: dict[str, Any] = {"document": record.id, "section": section, "type": s.type}
        row["level"] = s.further.get("level", level)  # A filter stores the original level.
        row |= {"start_char": s.start_char, "end_char": s.end_char}
        row["text"] = unwrap(record.text[s.start_char : s.end_char])
        row["gender"] = join_cells(cast[id].gender for id in s.characters)
        for field in FIELDS:
            if field.column:
                value = getattr(s, field.name)
                row[field.column] = cells[field.kind](value) if field.is_list else value
        row = {column: row[column] for column in COLUMNS}
        if context is not None:
            row["before"] = words_before(record.text, s.start_char, context)
            row["after"] = words_after(record.text, s.end_char, context)
        yield row | known


def write_csv(
    records: Iterable[Record],
    stream: BinaryIO,
    *,
    context: int | None = None,
    meta: Sequence[str] = (),
    as_workbook: bool = False,
) -> None:
    columns = [*COLUMNS, *(() if context is None else _CONTEXT), *_meta_columns(meta)]
    rows = (row for record in records for row in stretch_rows(record, context=context, meta=meta))
    write_table(columns, rows, stream, as_workbook=as_workbook, meta=_meta_columns(meta))


write_xlsx = partial(write_csv, as_workbook=True)
