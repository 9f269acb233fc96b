"""Align two versions of a text, and move a record's annotation from one to the other."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any, NamedTuple

import numpy

from spacy_stwr.corrections.comparing import describe, quote
from spacy_stwr.corrections.manual import list_manual
from spacy_stwr.schema import ROLES, Extent, Place, Record, Stretch, in_text_order

_TOKEN = re.compile(r"\w+|[^\w\s]")
_MARKS = frozenset("»«„“”")
# A sentence includes its closing quotation marks. Otherwise the diff could place a new passage
# before the last of them.
_SENTENCE_END = re.compile(r"[.!?][^\w\s]*(?:\s[^\w\s]+(?!\S))*|\n\s*\n")
# A change of up to this many tokens is a typo fix. A larger one adds or removes a passage.
_MAX_TYPO = 3
# Two texts are versions of each other if they share this fraction of the shorter one's word pairs.
_MIN_SIMILARITY = 0.5


class _Tokens:
    """A text without its white space, which formats and editors change freely."""

    def __init__(self, text: str) -> None:
        matches = list(_TOKEN.finditer(text))
        self.forms = ['"' if match[0] in _MARKS else match[0] for match in matches]
        self.starts, self.ends = numpy.array([m.span() for m in matches], int).reshape(-1, 2).T
        stops = self.starts.searchsorted([m.end() for m in _SENTENCE_END.finditer(text)]).tolist()
        self.cuts = sorted({0, *stops, len(self.forms)})

    def sentences(self) -> list[tuple[str, ...]]:
        return [tuple(self.forms[start:end]) for start, end in pairwise(self.cuts)]

    def find(self, start: int, end: int) -> Extent:
        return int(self.ends.searchsorted(start, "right")), int(self.starts.searchsorted(end))


def _compare(old: _Tokens, new: _Tokens) -> Iterator[tuple[bool, range, range]]:
    """Runs of tokens of both texts, and whether they are equal. By sentence first, for speed."""
    for tag, *edges in SequenceMatcher(None, old.sentences(), new.sentences()).get_opcodes():
        a, b, c, d = *(old.cuts[e] for e in edges[:2]), *(new.cuts[e] for e in edges[2:])
        if tag != "replace":
            yield tag == "equal", range(a, b), range(c, d)
            continue
        for tag, i, j, k, m in SequenceMatcher(None, old.forms[a:b], new.forms[c:d]).get_opcodes():
            yield tag == "equal", range(a + i, a + j), range(c + k, c + m)


class Diff:
    """Maps ranges of the old text to the new one. `added` lists the new passages."""

    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = _Tokens(old), _Tokens(new)
        # For each old token: the first and the last new token in its place, or -1.
        self._firsts, self._lasts = numpy.full((2, len(self._old.forms)), -1)
        self.added: list[Extent] = []
        for is_equal, before, after in _compare(self._old, self._new):
            rows = slice(before.start, before.stop)
            if is_equal or len(before) == len(after) <= _MAX_TYPO:
                self._firsts[rows] = self._lasts[rows] = after
            elif after and max(len(before), len(after)) <= _MAX_TYPO:
                self._firsts[rows], self._lasts[rows] = after[0], after[-1]
            elif len(after) > _MAX_TYPO:
                self.added.append((int(self._new.starts[after[0]]), int(self._new.ends[after[-1]])))

    def move(self, start: int, end: int, *, least: float = 0.5) -> Extent | None:
        """The range in the new text, or None if less than the fraction `least` of it remains."""
        first, stop = self._old.find(start, end)
        kept = first + (self._firsts[first:stop] >= 0).nonzero()[0]
        if not len(kept) or len(kept) < least * (stop - first):
            return None
        one, other = self._firsts[kept[0]], self._lasts[kept[-1]]
        edges = [int(self._new.starts[one]), int(self._new.ends[other])]
        # An edge may lie inside a word.
        if self._old.forms[kept[0]] == self._new.forms[one]:
            edges[0] += max(start - int(self._old.starts[kept[0]]), 0)
        if self._old.forms[kept[-1]] == self._new.forms[other]:
            edges[1] -= max(int(self._old.ends[kept[-1]]) - end, 0)
        return edges[0], edges[1]

    def leave_out_added(self, start: int, end: int) -> Iterator[Extent]:
        """The parts of a range of the new text that the old one had too."""
        for first, last in self.added:
            if first < end and start < last:
                yield from [(start, first)] * (start < first)
                start = last
        yield from [(start, end)] * (start < end)


class Moved(NamedTuple):
    """`unplaced` describes the corrections whose text is gone, and `added` is the new passages."""

    record: Record
    unplaced: list[str]
    added: list[Extent]


def _move_stretch(stretch: Stretch, diff: Diff) -> Stretch | None:
    if not (extent := diff.move(*stretch.extent)):
        return None
    links: dict[str, Any] = {
        role: [moved for link in stretch.links(role) if (moved := diff.move(*link))]
        for role in ROLES
    }
    return replace(stretch, start_char=extent[0], end_char=extent[1], **links)


def move_record(old: Record, text: str) -> Moved:
    """Move the stretches, checked ranges and deletions to a new text. Sections are dropped."""
    if old.text == text:
        return Moved(old, [], [])
    diff, unplaced = Diff(old.text, text), []
    stretches: dict[Any, Stretch] = {}
    for stretch in old.stretches or ():
        if (moved := _move_stretch(stretch, diff)) and moved.place not in stretches:
            stretches[moved.place] = moved
        elif list_manual(stretch):
            unplaced.append(describe(old, stretch))
    checked: list[Extent] = []
    for start, end in old.checked or ():
        if extent := diff.move(start, end, least=0):
            checked += diff.leave_out_added(*extent)
        else:
            unplaced.append(f"the checked passage {quote(old, start, end)}")
    deleted: list[Place] = []
    for start, end, type in old.deleted or ():
        if extent := diff.move(start, end):
            deleted.append((*extent, type))
        else:
            unplaced.append(f"the deletion of {quote(old, start, end)}")
    record = replace(
        old,
        text=text,
        sections=[],
        stretches=None if old.stretches is None else in_text_order(stretches.values()),
        checked=None if old.checked is None else checked,
        deleted=None if old.deleted is None else deleted,
    )
    return Moved(record, unplaced, diff.added)


def strip_whitespace(text: str) -> str:
    """The text without white space, which is the same in every format."""
    return "".join(text.split())


def _list_word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(["", *_TOKEN.findall(text)]))


def pair_versions(old: Sequence[Record], new: Sequence[Record]) -> dict[int, int]:
    """{index in `old`: index in `new`} for the records whose texts are equal, or else similar.

    Ids only break ties, because the rows of a table without ids are numbered by position.
    """
    pairs: dict[int, int] = {}
    left = dict(enumerate(new))
    for make_key in (
        lambda r: (r.id, strip_whitespace(r.text)),
        lambda r: strip_whitespace(r.text),
    ):
        waiting: dict[Any, list[int]] = {}
        for index, record in reversed(left.items()):
            waiting.setdefault(make_key(record), []).append(index)
        for number, record in enumerate(old):
            if number not in pairs and (same := waiting.get(make_key(record))):
                del left[pairs.setdefault(number, same.pop())]
    changed = {n: _list_word_pairs(r.text) for n, r in enumerate(old) if n not in pairs and left}
    theirs = {index: _list_word_pairs(record.text) for index, record in left.items() if changed}
    scored = []
    for number, own in changed.items():
        for index, other in theirs.items():
            shared = len(own & other)
            if shared >= _MIN_SIMILARITY * min(len(own), len(other)) > 0:
                has_same_id = old[number].id == new[index].id
                scored.append((shared / len(own | other), has_same_id, number, index))
    for _, _, number, index in sorted(scored, reverse=True):
        if number not in pairs and index in left:
            del left[pairs.setdefault(number, index)]
    return pairs
