"""Make a document of each section of a kind, such as each story of a collection."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from spacy_stwr.cast import Character
from spacy_stwr.corrections.losses import find_losses
from spacy_stwr.corrections.marks import has_corrections, is_own_markup
from spacy_stwr.formats.books.flow import trim
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.tables.name_index import NameIndex
from spacy_stwr.schema import (
    ATTRIBUTIONS,
    CAST_LAYERS,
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

# In the `source` of a section that was cut from the user's TEI, which it cannot be written into.
CUT_FROM_TEI = "cut_from_tei"
# The entries of a `source` whose items begin with a start and an end.
_RANGES = ("headings", "quotations", ATTRIBUTIONS)
_NUMBERED = re.compile(r"(.+)/[1-9]\d*", re.DOTALL)


def find_origin(record: Record) -> tuple[str, str] | None:
    """The book's id and the section's kind, if the record is a section that was split off."""
    if found := _NUMBERED.fullmatch(record.id):
        for s in sorted(record.sections, key=lambda section: section.level)[:1]:
            if not (record.text[: s.start_char].strip() or record.text[s.end_char :].strip()):
                return found[1], s.kind
    return None


class _Cutter:
    """Shares out things that lie in a text among some parts of it, which do not overlap."""

    def __init__(self, parts: list[Extent]) -> None:
        self._parts = parts
        self._starts, self._ends = zip(*parts, strict=True)

    def share(
        self, items: Iterable[T], find: Callable[[T], Any], cut: Callable[[T, Extent], T]
    ) -> list[list[T]]:
        shares: list[list[T]] = [[] for _ in self._parts]
        for item in items:
            start, end = find(item)[:2]
            for index in range(bisect_right(self._ends, start), bisect_left(self._starts, end)):
                shares[index].append(cut(item, self._parts[index]))
        return shares

    def share_ranges(self, ranges: Iterable[Any] | None) -> list[Any]:
        if ranges is None:
            return [None] * len(self._parts)
        return self.share(ranges, lambda item: item, _cut_range)


def _cut_range(item: Any, part: Extent) -> Any:
    """A list or tuple that begins with a start and an end, which then count from the part's."""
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
    """Utterances count from 1. Of two stretches that the cut has made equal, a person's stays."""
    distinct = {s.place: s for s in sorted(stretches, key=lambda s: len(s.manual))}
    numbers: dict[int, int] = {}
    for s in (ordered := in_text_order(distinct.values())):
        s.utterance = s.utterance and numbers.setdefault(s.utterance, len(numbers) + 1)
    return ordered


def _share_cast(cast: list[Character], parts: list[Record]) -> None:
    """A part gets those who speak or are addressed in it, and the user's own whom it names."""
    own = NameIndex({c.id: [c.name, *c.names, *c.descriptions] for c in cast if c.manual})
    shares = []
    for part in parts:
        ids = {id for s in part.stretches or () for n in CAST_LAYERS for id in getattr(s, n)}
        ids |= {id for _, _, who, whom in part.source.get(ATTRIBUTIONS, ()) for id in who + whom}
        shares.append(ids | own.find_named(part))
    homeless = {c.id for c in cast if c.manual}.difference(*shares)
    for part, ids in zip(parts, shares, strict=True):
        part.cast = [c for c in cast if c.id in ids or c.id in homeless]


def _choose_sections(record: Record, kind: str) -> list[Section]:
    """The outermost ones that have any text, without the white space at their edges."""
    chosen: list[Section] = []
    for s in sorted(record.sections, key=lambda s: (s.start_char, s.level)):
        is_free = s.kind == kind and (not chosen or chosen[-1].end_char <= s.start_char)
        if is_free and (extent := trim(record.text, s.start_char, s.end_char)):
            chosen.append(replace(s, start_char=extent[0], end_char=extent[1]))
    return chosen


def _make_parts(book: Record, chosen: list[Section]) -> Iterator[Record]:
    cutter = _Cutter([(section.start_char, section.end_char) for section in chosen])
    stretches = cutter.share(book.stretches or (), lambda s: s.extent, _cut_stretch)
    sections = cutter.share(book.sections, lambda s: (s.start_char, s.end_char), _cut_section)
    checked, deleted = map(cutter.share_ranges, (book.checked, book.deleted))
    hints = {key: cutter.share_ranges(book.source.get(key)) for key in _RANGES}
    hints[TURNS] = cutter.share(book.source.get(TURNS, ()), lambda turn: turn[0], _cut_ranges)
    # Where the user's own <said> end, the text is not annotated, and not without speech.
    is_open = book.stretches is None or is_own_markup(book)
    for index, own in enumerate(chosen):
        source = {key: shares[index] for key, shares in hints.items() if shares[index]}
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


def _warn_of_rest(book: Record, chosen: list[Section], file: InputFile) -> None:
    """Say what lies in no such section: much text, or any of a person's work."""
    where = f"outside every {chosen[0].kind}"
    edges = [0, *(edge for s in chosen for edge in (s.start_char, s.end_char)), len(book.text)]
    gaps = [
        gap for pair in zip(edges[::2], edges[1::2], strict=True) if (gap := trim(book.text, *pair))
    ]
    lost = sum(end - start for start, end in gaps)
    file.warn_of_loss(len(book.text) - lost, {f"what lies {where}": lost})
    rest = [Section(*gap, "") for gap in gaps if has_corrections(book)]
    for part in _make_parts(replace(book, checked=None), rest) if rest else ():
        part = replace(part, cast=[replace(c, manual=False) for c in book.cast or ()])
        if loss := next(find_losses(part, Record(part.id, part.text)), None):
            file.warn(f"corrections {where} are left out, such as {loss.rpartition(' at ')[0]}.")
            return


def split_record(book: Record, kind: str, file: InputFile) -> list[Record]:
    """The sections of this kind, each with what the book has in it. One of them stays as it is."""
    if (origin := find_origin(book)) and origin[1] == kind:
        return [book]
    if not (chosen := _choose_sections(book, kind)):
        kinds = ", ".join(dict.fromkeys(section.kind for section in book.sections))
        known = f"It can be split by {kinds}." if kinds else "It has no sections at all."
        raise file.error(f"{book.id!r} has no section of the kind {kind!r}. {known}")
    _warn_of_rest(book, chosen, file)
    parts = list(_make_parts(book, chosen))
    if book.cast is not None:
        _share_cast(book.cast, parts)
    return parts
