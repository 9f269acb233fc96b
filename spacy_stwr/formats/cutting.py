"""Cut sections out of a record, each with the stretches and corrections that lie in it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from spacy_stwr.corrections.manual import is_own_markup
from spacy_stwr.schema import (
    ATTRIBUTIONS,
    LAST_EDIT,
    ROLES,
    TURNS,
    Extent,
    Record,
    Section,
    Stretch,
    in_text_order,
)

T = TypeVar("T")

# This key in `source` marks a section of the user's TEI. Results cannot be written back into it.
CUT_FROM_TEI = "cut_from_tei"
# The entries of a `source` whose items begin with a start and an end.
_RANGES = ("headings", "quotations", ATTRIBUTIONS)


class _Cutter:
    """Distributes ranges of a text among parts of it that do not overlap."""

    def __init__(self, parts: list[Extent]) -> None:
        self._parts = parts
        self._starts, self._ends = zip(*parts, strict=True)

    def distribute(
        self, items: Iterable[T], find: Callable[[T], Any], cut: Callable[[T, Extent], T]
    ) -> list[list[T]]:
        per_part: list[list[T]] = [[] for _ in self._parts]
        for item in items:
            start, end = find(item)[:2]
            for index in range(bisect_right(self._ends, start), bisect_left(self._starts, end)):
                per_part[index].append(cut(item, self._parts[index]))
        return per_part

    def distribute_ranges(self, ranges: Iterable[Any] | None) -> list[Any]:
        if ranges is None:
            return [None] * len(self._parts)
        return self.distribute(ranges, lambda item: item, _cut_range)


def _cut_range(item: Any, part: Extent) -> Any:
    """Clip an item that begins with a start and an end to a part, and make its offsets relative."""
    edges = (min(max(edge, part[0]), part[1]) - part[0] for edge in item[:2])
    return type(item)([*edges, *item[2:]])


def _cut_ranges(items: Iterable[Any], part: Extent) -> list[Any]:
    return [cut for item in items if (cut := _cut_range(item, part))[0] < cut[1]]


def _cut_stretch(stretch: Stretch, part: Extent) -> Stretch:
    start, end = _cut_range(stretch.extent, part)
    links: dict[str, Any] = {role: _cut_ranges(stretch.links(role), part) for role in ROLES}
    return replace(stretch, start_char=start, end_char=end, **links)


def _cut_section(section: Section, part: Extent) -> Section:
    start, end = _cut_range((section.start_char, section.end_char), part)
    return replace(section, start_char=start, end_char=end)


def _renumber(stretches: list[Stretch]) -> list[Stretch]:
    """Number the utterances from 1. If clipping made two stretches equal, keep the manual one."""
    distinct = {s.place: s for s in sorted(stretches, key=lambda s: len(s.manual))}
    numbers: dict[int, int] = {}
    for s in (ordered := in_text_order(distinct.values())):
        s.utterance = s.utterance and numbers.setdefault(s.utterance, len(numbers) + 1)
    return ordered


def cut_sections(book: Record, chosen: list[Section]) -> Iterator[Record]:
    """A record without a cast for each of the sections, which are in order and do not overlap."""
    cutter = _Cutter([(section.start_char, section.end_char) for section in chosen])
    stretches = cutter.distribute(book.stretches or (), lambda s: s.extent, _cut_stretch)
    sections = cutter.distribute(book.sections, lambda s: (s.start_char, s.end_char), _cut_section)
    checked, deleted = map(cutter.distribute_ranges, (book.checked, book.deleted))
    hints = {key: cutter.distribute_ranges(book.source.get(key)) for key in _RANGES}
    hints[TURNS] = cutter.distribute(book.source.get(TURNS, ()), lambda turn: turn[0], _cut_ranges)
    # A section without any of the user's own <said> is unannotated. It may still contain speech.
    is_open = book.stretches is None or is_own_markup(book)
    for index, own in enumerate(chosen):
        source = {key: per_part[index] for key, per_part in hints.items() if per_part[index]}
        provenance = dict(book.provenance)
        if edit := provenance.get(LAST_EDIT):
            start = edit.get("start_char", 0) - own.start_char
            is_here = 0 <= start < own.end_char - own.start_char
            provenance[LAST_EDIT] = edit | {"start_char": start if is_here else 0}
        inner = (s for s in sections[index] if s.level >= own.level)
        yield replace(
            book,
            id=f"{book.id}/{index + 1}",
            text=book.text[own.start_char : own.end_char],
            stretches=_renumber(stretches[index]) or (None if is_open else []),
            meta=book.meta | {"title": own.title or f"{own.kind} {index + 1}"},
            sections=[replace(s, level=s.level - own.level + 1) for s in inner],
            provenance=provenance,
            source=source | ({CUT_FROM_TEI: True} if "tei" in book.source else {}),
            cast=None,
            checked=checked[index],
            deleted=deleted[index],
        )
