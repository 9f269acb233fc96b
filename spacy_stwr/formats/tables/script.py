"""The whole text in order, one passage per row, with the character who reads it aloud."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, BinaryIO, NamedTuple

from spacy_stwr.formats.display.extracts import find_outer_speeches
from spacy_stwr.formats.paragraphs import whole_paragraphs
from spacy_stwr.formats.tables.concordance import unwrap
from spacy_stwr.formats.tables.csv_writer import join_cells, name_sections
from spacy_stwr.formats.tables.spreadsheet import write_table
from spacy_stwr.formats.tables.workbook_writer import MAX_CELL
from spacy_stwr.schema import Record, Stretch

COLUMNS = ("document", "section", "character", "gender", "start_char", "end_char", "text")
UNKNOWN = "?"
# This fits a cell even if every character takes two units of UTF-16.
_LONGEST = MAX_CELL // 2
_WORD = re.compile(r"[^\W_]")
_VISIBLE = re.compile(r"\S(?:.*\S)?", re.DOTALL)
# Punctuation that belongs to the preceding words, including dashes and quotation marks within it.
# An ellipsis may begin a passage.
_CLOSING = re.compile(r"(?:[\s–—-]*(?:[,;:!?)\]]|\.(?! ?\.))(?:[^\w\s]+(?!\S))?)+")
_GLUED_AFTER, _GLUED_BEFORE = re.compile(r"[^\w\s]+(?!\S)"), re.compile(r"(?<!\S)[^\w\s]+\Z")
_BREAKS = [re.compile(rf".*{end}", re.DOTALL) for end in (r"[.!?…][«»“”\"]?\s", r"\s", ".")]


class Passage(NamedTuple):
    """`speech` is None in narration. `opens` says that a paragraph or a section begins here."""

    start: int
    end: int
    speech: Stretch | None
    opens: bool


def _cut(record: Record) -> Iterator[Passage]:
    """Each speech, and the paragraphs of narration between them, without outer white space."""
    text, speeches = record.text, find_outer_speeches(record)
    openings = {start for start, _ in whole_paragraphs(text)}
    openings |= {edge for s in record.sections for edge in (s.start_char, s.end_char)}
    edges = {0, len(text), *openings, *(edge for s in speeches for edge in s.extent)}
    waiting, opens, position = speeches[::-1], False, 0
    for start, end in pairwise(sorted(edges)):
        while waiting and waiting[-1].end_char <= start:
            waiting.pop()
        if start < position:
            continue
        speech = waiting[-1] if waiting and waiting[-1].start_char <= start else None
        position, opens = speech.end_char if speech else end, opens or start in openings
        if found := _VISIBLE.search(text, start, position):
            yield Passage(*found.span(), speech, opens)
            opens = False


def _move_edge(text: str, before: Passage, after: Passage) -> int:
    """The boundary between two passages that keeps punctuation with its words."""
    if closing := _CLOSING.match(text, after.start, after.end):
        return closing.end()
    if before.end == after.start:
        if not after.speech and (glued := _GLUED_AFTER.match(text, after.start, after.end)):
            return glued.end()
        near = max(before.start, before.end - 10)
        if not before.speech and (glued := _GLUED_BEFORE.search(text, near, before.end)):
            return glued.start()
    return after.start


def _join_marks(text: str, passages: Iterable[Passage]) -> list[Passage]:
    """Narration without a word, such as a dash between two speeches, joins its paragraph."""

    def is_bare(passage: Passage) -> bool:
        return not (passage.speech or _WORD.search(text, passage.start, passage.end))

    done: list[Passage] = []
    for passage in passages:
        if done and (edge := _move_edge(text, done[-1], passage)) != passage.start:
            before = done.pop()
            if kept := _VISIBLE.search(text, before.start, edge):
                done.append(before._replace(end=kept.end()))
            if not (rest := _VISIBLE.search(text, edge, passage.end)):
                continue
            passage = passage._replace(start=rest.start(), opens=not kept and before.opens)
        if done and not passage.opens and is_bare(done[-1]):
            before = done.pop()
            done.append(passage._replace(start=before.start, opens=before.opens))
        elif done and not passage.opens and is_bare(passage):
            done[-1] = done[-1]._replace(end=passage.end)
        else:
            done.append(passage)
    return done


def _fit(text: str, passage: Passage) -> Iterator[Passage]:
    """Split a passage that is too long for a cell, after a sentence if possible."""
    while passage.end - (start := passage.start) > _LONGEST:
        ends = (pattern.match(text, start, start + _LONGEST) for pattern in _BREAKS)
        edge = next(filter(None, ends)).end()
        yield passage._replace(end=start + len(text[start:edge].rstrip()))
        rest = text[edge : passage.end].lstrip()
        passage = passage._replace(start=passage.end - len(rest))
    yield passage


def script_rows(record: Record) -> Iterator[dict[str, Any]]:
    text, cast = record.text, {character.id: character for character in record.cast or ()}
    passages = [part for whole in _join_marks(text, _cut(record)) for part in _fit(text, whole)]
    sections = name_sections(record.sections, [passage.start for passage in passages])
    for (start, end, speech, _), section in zip(passages, sections, strict=True):
        speakers = [cast[id] for id in speech.characters] if speech else []
        names = (join_cells(c.name for c in speakers) or UNKNOWN) if speech else None
        genders = join_cells(c.gender for c in speakers)
        cells = (record.id, section, names, genders, start, end, unwrap(text[start:end]))
        yield dict(zip(COLUMNS, cells, strict=True))


def write_script(records: Iterable[Record], stream: BinaryIO, *, as_workbook: bool = False) -> None:
    rows = (row for record in records for row in script_rows(record))
    write_table(COLUMNS, rows, stream, as_workbook=as_workbook)
