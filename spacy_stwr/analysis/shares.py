"""Count the words of a text, and those that each type and medium covers."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy

from spacy_stwr.analysis.selection import with_levels
from spacy_stwr.arrays import Bools
from spacy_stwr.errors import InputError
from spacy_stwr.german.counting import find_word_starts
from spacy_stwr.schema import MEDIA, MEDIUM, TYPES, Record, Stretch

ANY = "any"
CATEGORIES = (*TYPES, *MEDIA, ANY)
COLUMNS = (
    *("document", "section", "words"),
    *(f"{category}_{unit}" for category in CATEGORIES for unit in ("words", "share")),
    *("start_char", "end_char"),
)


@dataclass(frozen=True, slots=True)
class Count:
    """The words of a document or a part of it. `covered` lacks the categories that are unknown."""

    document: str
    section: str | None
    start_char: int
    end_char: int
    words: int
    covered: dict[str, int]
    title: str | None = None  # The document's.

    def share(self, category: str) -> float | None:
        known = self.words and category in self.covered
        return self.covered[category] / self.words if known else None

    def to_row(self) -> dict[str, Any]:
        values: list[Any] = [self.document, self.section, self.words]
        for category in CATEGORIES:
            share = self.share(category)
            values += [self.covered.get(category), share and round(share, 4)]
        return dict(zip(COLUMNS, [*values, self.start_char, self.end_char], strict=True))


def find_sections(record: Record, kind: str) -> list[tuple[str, int, int]]:
    """The name, start and end of each section of this kind, in text order."""
    sections = sorted(record.sections, key=lambda s: (s.start_char, s.level))
    if not (chosen := [section for section in sections if section.kind == kind]):
        kinds = dict.fromkeys(["document", *(section.kind for section in sections)])
        raise InputError(
            f"{record.id!r} has no section of the kind {kind!r}. With --by, use one of "
            f"{', '.join(kinds)}."
        )
    return [
        (section.title or f"{kind} {number}", section.start_char, section.end_char)
        for number, section in enumerate(chosen, 1)
    ]


def _known_categories(record: Record, stretches: list[Stretch]) -> list[str]:
    """Gold may be labelled for some layers only, and an engine may not predict the medium."""
    known = [name for name in TYPES if name in record.annotated]
    if len(known) < len(TYPES):
        return known
    has_media = MEDIUM in record.annotated and (not stretches or any(s.medium for s in stretches))
    return [*TYPES, *(MEDIA if has_media else ()), ANY]


class Coverage:
    """Which words of an annotated record lie in a stretch of each category.

    Stretches of any level count, unless `levels` names some.
    """

    def __init__(self, record: Record, levels: Collection[int] = ()) -> None:
        self._record = record
        self._starts = find_word_starts(record.text)
        stretches = record.stretches or []
        self._covered: dict[str, Bools] = {
            category: numpy.zeros(len(self._starts), dtype=bool)
            for category in _known_categories(record, stretches)
        }
        for stretch in (s for s, level in with_levels(record) if not levels or level in levels):
            words = self._words(stretch.start_char, stretch.end_char)
            for category in self._covered.keys() & {stretch.type, stretch.medium, ANY}:
                self._covered[category][words] = True

    def _words(self, start_char: int, end_char: int) -> slice:
        return slice(*self._starts.searchsorted([start_char, end_char]).tolist())

    def _count(self, section: str | None, start_char: int, end_char: int) -> Count:
        words = self._words(start_char, end_char)
        covered = {category: int(flags[words].sum()) for category, flags in self._covered.items()}
        total = words.stop - words.start
        title = str(self._record.meta.get("title") or "") or None
        return Count(self._record.id, section, start_char, end_char, total, covered, title)

    def whole(self) -> Count:
        return self._count(None, 0, len(self._record.text))

    def by_section(self, kind: str) -> list[Count]:
        """A count for each section of this kind, in text order."""
        return [self._count(*section) for section in find_sections(self._record, kind)]

    def by_slice(self, *, most: int = 100, least_words: int = 50) -> list[Count]:
        """Counts for up to `most` successive parts with the same number of words."""
        total = len(self._starts)
        parts = min(max(total // least_words, 1), most)
        edges = [int(self._starts[total * part // parts]) for part in range(1, parts)]
        return [self._count(None, *part) for part in pairwise([0, *edges, len(self._record.text)])]
