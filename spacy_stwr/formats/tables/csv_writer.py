"""CSV output: a stretch a row."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

from spacy_stwr.fields import Kind
from spacy_stwr.formats.tables.spreadsheet import write_table
from spacy_stwr.schema import FIELDS, Record, Section, find_levels, in_text_order

# Scripts may count on the places of these. A field that is not among them is appended.
_PLACED = (
    *("document", "section", "utterance", "type", "medium", "level", "score", "nonfactual"),
    *("start_char", "end_char", "text", "frame", "cue", "speaker"),
    *("character", "character_score", "addressee", "gender"),
)
COLUMNS = tuple(dict.fromkeys([*_PLACED, *(field.column for field in FIELDS if field.column)]))


def _section_names(sections: list[Section], positions: list[int]) -> Iterator[str | None]:
    """For each of the rising positions, name the innermost section around it."""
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


def _joined(values: Iterable[str | None]) -> str | None:
    return " | ".join(filter(None, values)) or None


def stretch_rows(record: Record) -> Iterator[dict[str, Any]]:
    """One row for each stretch. Several mentions or characters are joined by " | "."""
    cast = {character.id: character for character in record.cast or ()}
    cells: dict[Kind, Callable[[Any], Any]] = {
        Kind.LINKS: lambda extents: _joined(record.text[start:end] for start, end in extents),
        Kind.CAST: lambda ids: _joined(cast[id].name for id in ids),
    }
    stretches = in_text_order(record.stretches or ())
    levels = find_levels((s.start_char, s.end_char) for s in stretches)
    sections = _section_names(record.sections, [s.start_char for s in stretches])
    for s, level, section in zip(stretches, levels, sections, strict=True):
        row = {"document": record.id, "section": section, "type": s.type, "level": level}
        row |= {"start_char": s.start_char, "end_char": s.end_char}
        row["text"] = record.text[s.start_char : s.end_char]
        row["gender"] = _joined(cast[id].gender for id in s.characters)
        for field in FIELDS:
            if field.column:
                value = getattr(s, field.name)
                row[field.column] = cells[field.kind](value) if field.is_list else value
        yield {column: row[column] for column in COLUMNS}


def write_csv(records: Iterable[Record], stream: BinaryIO) -> None:
    write_table(COLUMNS, (row for record in records for row in stretch_rows(record)), stream)
