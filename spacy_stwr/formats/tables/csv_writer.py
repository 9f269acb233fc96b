"""CSV output: a stretch a row."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from spacy_stwr.formats.tables.spreadsheet import write_table
from spacy_stwr.schema import Extent, Record, Section, find_levels, in_text_order

COLUMNS = (
    *("document", "section", "utterance", "type", "medium", "level", "score", "nonfactual"),
    *("start_char", "end_char", "text", "frame", "cue", "speaker"),
)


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


def stretch_rows(record: Record) -> Iterator[dict[str, Any]]:
    """One row for each stretch. Several frames, cues or speakers are joined by " | "."""

    def joined(extents: list[Extent]) -> str | None:
        return " | ".join(record.text[start:end] for start, end in extents) or None

    stretches = in_text_order(record.stretches or ())
    levels = find_levels((s.start_char, s.end_char) for s in stretches)
    sections = _section_names(record.sections, [s.start_char for s in stretches])
    for s, level, section in zip(stretches, levels, sections, strict=True):
        values = (
            *(record.id, section, s.utterance, s.type, s.medium, level, s.score, s.nonfactual),
            *(s.start_char, s.end_char, record.text[s.start_char : s.end_char]),
            *(joined(s.frames), joined(s.cues), joined(s.speakers)),
        )
        yield dict(zip(COLUMNS, values, strict=True))


def write_csv(records: Iterable[Record], stream: BinaryIO) -> None:
    write_table(COLUMNS, (row for record in records for row in stretch_rows(record)), stream)
