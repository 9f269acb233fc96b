"""The `._.stwr_*` attributes of Doc, Span and Token.

Frames, cues and speakers are stored as characters relative to the span, which keeps them right
when `Doc.from_docs` moves it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, Token

from spacy_stwr.cast import Character
from spacy_stwr.errors import PipelineError
from spacy_stwr.extensions import casts
from spacy_stwr.extensions.index import find_level, find_types
from spacy_stwr.extensions.values import DATA, stored_values, update_values
from spacy_stwr.fields import Field, Kind
from spacy_stwr.schema import CHARACTERS, FIELDS, MEDIUM, TYPES


def _get_value(name: str, span: Span) -> Any:
    return stored_values(span).get(name)


def _set_value(convert: Callable[[Any], Any], name: str, span: Span, value: Any) -> None:
    update_values(span, **{name: None if value is None else convert(value)})


def _set_label(field: Field, span: Span, label: str | None) -> None:
    if label is not None and label not in field.labels:
        raise PipelineError(
            f"stwr_{field.name} must be one of {field.labels} or None, not {label!r}."
        )
    other_readings: dict[str, Any] = {"other_media": []} if field.name == MEDIUM else {}
    update_values(span, **{field.name: label}, **other_readings)


def _get_links(name: str, span: Span) -> list[Span]:
    origin = span.start_char
    return [
        mention
        for start, end in stored_values(span).get(name, ())
        if (mention := span.doc.char_span(origin + start, origin + end, alignment_mode="expand"))
    ]


def _set_links(name: str, span: Span, mentions: Iterable[Span]) -> None:
    mentions = list(mentions)
    if not all(isinstance(mention, Span) and mention.doc is span.doc for mention in mentions):
        raise PipelineError(
            f"stwr_{name} must be a list of spans from the same Doc, not {mentions!r}."
        )
    origin = span.start_char
    extents = sorted([m.start_char - origin, m.end_char - origin] for m in mentions)
    update_values(span, **{name: extents})


def _get_characters(name: str, span: Span) -> list[Character]:
    casts.join_casts(span.doc)
    return casts.find_characters(span.doc, stored_values(span).get(name, ()))


def _set_characters(name: str, span: Span, characters: Iterable[Character]) -> None:
    chosen = list(characters) if isinstance(characters, Iterable) else [None]
    if not all(isinstance(character, Character) for character in chosen):
        raise PipelineError(
            f"stwr_{name} must be a list of spacy_stwr.Character, not {characters!r}."
        )
    ids = [casts.add_character(span.doc, character) for character in chosen if character]
    manual = sorted({*stored_values(span).get("manual", ()), name})
    score = {"character_score": 1.0} if name == CHARACTERS else {}
    update_values(span, **{name: ids}, manual=manual, **score)


def _get_features(span: Span) -> dict[str, float] | None:
    """Only the features that are not 0 are stored, so any other name reads as 0."""
    stored = _get_value("features", span)
    return None if stored is None else defaultdict(float, stored)


def _get_level(span: Span) -> int | None:
    if span.label_ not in TYPES:
        return _get_value("level", span)  # A section's level is stored.
    return find_level(span.doc, span.start, span.end, span.label_)


def _accessors(field: Field) -> tuple[Callable, Callable]:
    """A field's getter and setter."""
    getters = {Kind.LINKS: _get_links, Kind.CAST: _get_characters}
    setters: dict[Kind, Callable] = {
        Kind.LABEL: partial(_set_label, field),
        Kind.NUMBER: partial(_set_value, float, field.name),
        Kind.COUNT: partial(_set_value, int, field.name),
        Kind.FLAG: partial(_set_value, bool, field.name),
        Kind.LINKS: partial(_set_links, field.name),
        Kind.CAST: partial(_set_characters, field.name),
    }
    getter: Any = getters.get(field.kind, _get_value)
    return partial(getter, field.name), setters[field.kind]


def _register() -> None:
    on_span = partial(Span.set_extension, force=True)
    on_span(DATA, default=None)
    for field in FIELDS:
        getter, setter = _accessors(field)
        on_span(f"stwr_{field.name}", getter=getter, setter=setter)
    title = partial(_get_value, "title")
    on_span("stwr_title", getter=title, setter=partial(_set_value, str, "title"))
    on_span("stwr_features", getter=_get_features, setter=partial(_set_value, dict, "features"))
    on_span("stwr_level", getter=_get_level)
    Token.set_extension("stwr_types", getter=_get_types, force=True)
    Token.set_extension(casts.DATA, default=None, force=True)
    Doc.set_extension("stwr_meta", default={}, force=True)
    Doc.set_extension("stwr_cast", getter=_get_cast, setter=casts.set_own_cast, force=True)


def _get_types(token: Token) -> set[str]:
    return find_types(token.doc, token.i)


def _get_cast(doc: Doc) -> list[Character]:
    return casts.get_cast(doc) or []


_register()
