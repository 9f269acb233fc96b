"""The `._.stwr_*` attributes of Doc, Span and Token.

spaCy stores a span's extensions by its offsets alone. So one extension, `stwr_data`, holds
{label: {name: plain value}}, and the public attributes are getters and setters over it.
Frames, cues and speakers are stored as characters relative to the span, which keeps them right
when `Doc.from_docs` moves it.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, SpanGroup, Token

from spacy_stwr.errors import PipelineError
from spacy_stwr.schema import MEDIA, ROLES, SPANS_KEY, TYPES, find_levels

_DATA = "stwr_data"
_CONVERTERS = {"score": float, "utterance": int, "nonfactual": bool, "title": str, "features": dict}


def _key(start_char: int, end_char: int) -> Any:
    """Where spaCy keeps the extension in `user_data`. Going there directly is much faster."""
    return "._.", _DATA, start_char, end_char


def stored_values(span: Span) -> dict[str, Any]:
    """Everything that is stored for a span under its label. Treat it as read-only."""
    by_label = span.doc.user_data.get(_key(span.start_char, span.end_char))
    return by_label.get(span.label_, {}) if by_label else {}


def store_values(doc: Doc, start_char: int, end_char: int, label: str, values: dict) -> None:
    """Replace what is stored for the span with these offsets and this label."""
    key = _key(start_char, end_char)
    doc.user_data[key] = {**(doc.user_data.get(key) or {}), label: values}


def clear_values(doc: Doc, labels: Iterable[str]) -> None:
    """Forget what is stored for all spans with one of the labels."""
    dropped = set(labels)
    for key in [key for key in doc.user_data if key[:2] == ("._.", _DATA)]:
        by_label = doc.user_data.pop(key) or {}
        if kept := {label: by_label[label] for label in by_label if label not in dropped}:
            doc.user_data[key] = kept


def _get_value(name: str, span: Span) -> Any:
    return stored_values(span).get(name)


def _store(name: str, span: Span, value: Any) -> None:
    values = {**stored_values(span), name: value}
    store_values(span.doc, span.start_char, span.end_char, span.label_, values)


def _set_value(name: str, span: Span, value: Any) -> None:
    _store(name, span, None if value is None else _CONVERTERS[name](value))


def _set_medium(span: Span, medium: str | None) -> None:
    if medium is not None and medium not in MEDIA:
        raise PipelineError(f"stwr_medium must be one of {MEDIA} or None, not {medium!r}.")
    _store("medium", span, medium)
    _store("other_media", span, ())


def _get_features(span: Span) -> dict[str, float] | None:
    """Only the features that are not 0 are stored, so any other name reads as 0."""
    stored = _get_value("features", span)
    return None if stored is None else defaultdict(float, stored)


def _get_links(role: str, span: Span) -> list[Span]:
    origin = span.start_char
    return [
        mention
        for start, end in stored_values(span).get(role, ())
        if (mention := span.doc.char_span(origin + start, origin + end, alignment_mode="expand"))
    ]


def _set_links(role: str, span: Span, mentions: Iterable[Span]) -> None:
    mentions = list(mentions)
    if not all(isinstance(mention, Span) and mention.doc is span.doc for mention in mentions):
        raise PipelineError(f"stwr_{role} must be a list of spans of the same Doc: {mentions!r}.")
    origin = span.start_char
    _store(role, span, sorted([m.start_char - origin, m.end_char - origin] for m in mentions))


@dataclass
class _Index:
    """What follows from a Doc's stretches, kept so that a loop over a novel stays linear."""

    group: SpanGroup
    size: int
    levels: dict[tuple[int, int, str], int]
    covered: dict[str, bytearray]


_INDEXES: WeakKeyDictionary[Doc, _Index] = WeakKeyDictionary()


def _index(doc: Doc, *, rebuild: bool = False) -> _Index:
    group = doc.spans[SPANS_KEY]
    index = _INDEXES.get(doc)
    if rebuild or index is None or index.group is not group or index.size != len(group):
        keys = [(span.start, span.end, span.label_) for span in group]
        covered = {label: bytearray(len(doc)) for _, _, label in keys}
        for start, end, label in keys:
            covered[label][start:end] = b"\1" * (end - start)
        levels = dict(zip(keys, find_levels(key[:2] for key in keys), strict=True))
        index = _INDEXES[doc] = _Index(group, len(group), levels, covered)
    return index


def _get_level(span: Span) -> int | None:
    if span.label_ not in TYPES or SPANS_KEY not in span.doc.spans:
        return _get_value("level", span)  # A section's level is stored.
    key = (span.start, span.end, span.label_)
    return _index(span.doc).levels.get(key) or _index(span.doc, rebuild=True).levels.get(key)


def _get_types(token: Token) -> set[str]:
    if SPANS_KEY not in token.doc.spans:
        return set()
    return {label for label, covered in _index(token.doc).covered.items() if covered[token.i]}


def _register() -> None:
    on_span = partial(Span.set_extension, force=True)
    on_span(_DATA, default=None)
    for name in _CONVERTERS:
        on_span(f"stwr_{name}", getter=partial(_get_value, name), setter=partial(_set_value, name))
    for role in ROLES:
        on_span(f"stwr_{role}", getter=partial(_get_links, role), setter=partial(_set_links, role))
    on_span("stwr_medium", getter=partial(_get_value, "medium"), setter=_set_medium)
    on_span("stwr_features", getter=_get_features, setter=partial(_set_value, "features"))
    on_span("stwr_level", getter=_get_level)
    Token.set_extension("stwr_types", getter=_get_types, force=True)
    Doc.set_extension("stwr_meta", default={}, force=True)


_register()
