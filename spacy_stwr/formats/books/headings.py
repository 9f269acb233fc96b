"""Turn headings into sections, and recognise German headings in plain text."""

import re
from dataclasses import dataclass

from spacy_stwr.formats.books.flow import trim
from spacy_stwr.german.blank_lines import ends_in_blank_line
from spacy_stwr.german.layout.headings import BARE, KINDS, MARKDOWN, named_kind
from spacy_stwr.schema import Section

CHAPTER, PART, NOTES_KIND = "chapter", "part", "notes"

_SHORT_LINE = re.compile(r"(?<![^\r\n])[^\S\r\n]*(\S[^\r\n]{0,100})(?![^\r\n])")
CONTENTS_LINE = re.compile(r"(?:\.\s?\.|\s\s|\t)\s*\d+$")
_SENTENCE_END = re.compile(r"(?:^|[.!?…–—*\-«»“”\"'‹)])\s*$")


@dataclass(frozen=True)
class Heading:
    """Where a section starts. It runs to the next heading of the same or a lower rank.

    `end_char` is the end of the heading itself, which is empty if the text does not show it.
    """

    start_char: int
    end_char: int
    rank: int
    title: str
    kind: str = ""


def guess_kinds(sections: list[Section]) -> list[Section]:
    """Give each section without a kind the one that its title names, else chapter or part."""
    kinds_around: list[str] = []
    for index, section in enumerate(sections):
        has_parts = index + 1 < len(sections) and sections[index + 1].level > section.level
        del kinds_around[section.level - 1 :]
        guess = "section" if CHAPTER in kinds_around else PART if has_parts else CHAPTER
        section.kind = section.kind or named_kind(section.title or "") or guess
        kinds_around.append(section.kind)
    return sections


def to_sections(headings: list[Heading], text: str, end_char: int) -> list[Section]:
    """The sections for headings in text order. The last sections end at `end_char`."""
    sections: list[Section] = []
    unfinished: list[tuple[int, Section]] = []
    for heading in headings:
        while unfinished and unfinished[-1][0] >= heading.rank:
            unfinished.pop()[1].end_char = heading.start_char
        title = " ".join(heading.title.split()) or None
        sections.append(
            Section(heading.start_char, end_char, heading.kind, len(unfinished) + 1, title)
        )
        unfinished.append((heading.rank, sections[-1]))
    kept = []
    for section in sections:
        if extent := trim(text, section.start_char, section.end_char):
            section.start_char, section.end_char = extent
            kept.append(section)
    return guess_kinds(kept)


def _heading(line: str, start: int, before: str) -> Heading | None:
    end = start + len(line)
    if markdown := MARKDOWN.fullmatch(line):
        return Heading(start, end, len(markdown[1]) - 7, markdown[2])
    if line[0].islower() or CONTENTS_LINE.search(line):
        return None
    title = line.strip("_*= ")
    if kind := named_kind(title):
        previous = "".join(before.strip().splitlines()[-1:]).strip()
        if ends_in_blank_line(before) or _SENTENCE_END.search(before) or named_kind(previous):
            return Heading(start, end, list(KINDS).index(kind), title, kind)
    elif BARE.fullmatch(title) and (not before.strip() or ends_in_blank_line(before)):
        return Heading(start, end, len(KINDS), title)
    return None


def _without_page_numbers(headings: list[Heading], text: str) -> list[Heading]:
    """Bare numbers are headings if they count from one and follow the end of a sentence."""
    numbers = [heading for heading in headings if heading.rank == len(KINDS)]
    after_end = sum(
        bool(_SENTENCE_END.search(text[max(h.start_char - 40, 0) : h.start_char]))
        for h in numbers[1:]
    )
    from_one = len(numbers) > 1 and numbers[0].title.rstrip(".") in ("1", "I")
    if from_one and after_end >= 0.7 * (len(numbers) - 1):
        return headings
    return [heading for heading in headings if heading.rank != len(KINDS)]


def _without_contents(headings: list[Heading], text: str) -> list[Heading]:
    """Drop tables of contents: runs of adjacent headings in which a rank repeats."""
    runs: list[list[Heading]] = []
    for heading in headings:
        last = runs[-1][-1] if runs else None
        between = text[last.start_char : heading.start_char].strip() if last else ""
        is_new = last is None or "\n" in between or "\r" in between
        if is_new or heading.title.rstrip(".") == runs[-1][0].title.rstrip("."):
            runs.append([])
        runs[-1].append(heading)
    return [h for run in runs if len({h.rank for h in run}) == len(run) for h in run]


def find_headings(text: str) -> list[Heading]:
    """The lines that read "Erstes Kapitel", "Kapitel 2: Titel", "III." or "## Titel"."""
    candidates = (
        _heading(line[1].strip(), line.start(1), text[max(line.start() - 110, 0) : line.start()])
        for line in _SHORT_LINE.finditer(text)
    )
    return _without_contents(_without_page_numbers(list(filter(None, candidates)), text), text)
