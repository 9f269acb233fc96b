"""An index of the levels and types in a Doc, so that a loop over a novel takes linear time."""

from array import array
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, SpanGroup

from spacy_stwr.schema import SPANS_KEY, find_levels

_Key = tuple[int, int, str]
# A group of up to this many spans is compared with its index at every lookup.
_SMALL = 32


class WatchedGroup(SpanGroup):
    """A SpanGroup that drops its index when it changes. spaCy's own gives no sign of that."""

    def __setitem__(self, position: int, span: Span) -> None:
        super().__setitem__(position, span)  # type: ignore[misc]
        _INDEXES.pop(self.doc, None)

    def __delitem__(self, position: int) -> None:
        super().__delitem__(position)  # type: ignore[misc]
        _INDEXES.pop(self.doc, None)


def _make_key(span: Span) -> _Key:
    return span.start, span.end, span.label_


class _Index:
    def __init__(self, group: SpanGroup, length: int) -> None:
        self.group = group
        self.keys = list(map(_make_key, group))
        self.levels = dict(zip(self.keys, find_levels(key[:2] for key in self.keys), strict=True))
        # For each label and token, 1 + the position in the group of a span that covers it, or 0.
        labels = {label for _, _, label in self.keys}
        self.covers = {label: array("i", [0]) * (length + 1) for label in labels}
        for position, (start, end, label) in enumerate(self.keys, 1):
            self.covers[label][start:end] = array("i", [position]) * (end - start)

    def holds(self, group: SpanGroup, token: int) -> bool:
        """A large group of spaCy's own class is compared only at the token that is asked about."""
        if group is not self.group or len(group) != len(self.keys):
            return False
        if isinstance(group, WatchedGroup):
            return True
        positions: Iterable[int] = range(len(group))
        if len(group) > _SMALL:
            positions = (cover[token] - 1 for cover in self.covers.values() if cover[token])
        return all(_make_key(group[position]) == self.keys[position] for position in positions)


_INDEXES: WeakKeyDictionary[Doc, _Index] = WeakKeyDictionary()


def _find_index(doc: Doc, token: int) -> _Index:
    group, index = doc.spans[SPANS_KEY], _INDEXES.get(doc)
    if index is None or not index.holds(group, token):
        index = _INDEXES[doc] = _Index(group, len(doc))
    return index


def find_level(doc: Doc, start: int, end: int, label: str) -> int | None:
    """The level of a stretch, or None if the Doc has no such stretch."""
    if SPANS_KEY not in doc.spans:
        return None
    return _find_index(doc, start).levels.get((start, end, label))


def is_in_group(doc: Doc, start: int, end: int, label: str) -> bool:
    return find_level(doc, start, end, label) is not None


def find_types(doc: Doc, token: int) -> set[str]:
    if SPANS_KEY not in doc.spans:
        return set()
    return {label for label, cover in _find_index(doc, token).covers.items() if cover[token]}
