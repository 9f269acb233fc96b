"""A record as a JSON object, and back."""

from dataclasses import asdict
from typing import Any

from spacy_stwr.cast import Character, make_id
from spacy_stwr.fields import Kind
from spacy_stwr.formats.jsonl.validation import shown, validate_record
from spacy_stwr.schema import (
    CAST_LAYERS,
    FIELDS,
    MEDIUM,
    Extent,
    Record,
    Section,
    Stretch,
    default_layers,
    find_levels,
    in_text_order,
)

FORMAT_VERSION = 1
# These keys are written even where they are empty, the second kind only in a record with a cast.
_ALWAYS = {"medium", "score", "utterance", "nonfactual", "frames", "cues", "speakers"}
_WITH_CAST = {*_ALWAYS, *CAST_LAYERS, "character_score"}
_LISTS = ("cast", "checked", "deleted")


def _extents(ranges: list[Any]) -> list[Extent]:
    return [(found.start_char, found.end_char) for found in ranges]


def _stretch(span: Any) -> Stretch:
    if not span.type:
        raise ValueError(f"the span from {span.start_char} to {span.end_char} has no 'type'.")
    values: dict[str, Any] = {}
    for field in FIELDS:
        value = getattr(span, field.name)
        if field.kind is Kind.LABEL:
            value = value[0] if value else None
        values[field.name] = _extents(value) if field.kind is Kind.LINKS else value
    return Stretch(
        span.start_char,
        span.end_char,
        span.type[0],
        other_types=tuple(span.type[1:]),
        other_media=tuple(span.medium[1:]),
        manual=tuple(span.manual),
        further=span.model_extra,
        **values,
    )


def _read_cast(entries: list[Any]) -> list[Character]:
    cast: dict[str, Character] = {}
    taken = {entry.id for entry in entries}
    for entry in entries:
        if not (entry.id or entry.name):
            raise ValueError("a character of the cast has no 'name'.")
        id = entry.id or make_id(entry.name, taken)
        if id in cast:
            raise ValueError(f"the cast has two characters with the id {shown(id)}.")
        taken.add(id)
        values = (entry.name, entry.names, entry.descriptions, entry.gender, entry.narrator)
        cast[id] = Character(id, *values, manual=entry.manual)
    return list(cast.values())


def _find_cast(entries: list[Any] | None, stretches: list[Stretch]) -> list[Character] | None:
    """The record's cast. If it has none, the spans' character ids are treated as names."""
    lists = [getattr(stretch, layer) for stretch in stretches for layer in CAST_LAYERS]
    named = dict.fromkeys(name for names in lists for name in names)
    if entries is not None:
        cast = _read_cast(entries)
        if unknown := sorted(named.keys() - {character.id for character in cast}):
            raise ValueError(
                f"a span names the character {shown(unknown[0])}, but the cast has no such id."
            )
        return cast
    ids: dict[str, str] = {}
    for name in named:
        ids[name] = make_id(name, ids.values())
    for names in lists:
        names[:] = map(ids.__getitem__, names)
    return [Character(id, name) for name, id in ids.items()] or None


def _is_users_own(value: Any) -> bool:
    """Under one of _LISTS, anything but a list of objects is metadata."""
    return value is not None and not (
        isinstance(value, list) and all(isinstance(item, dict) for item in value)
    )


def from_json(data: Any, *, default_id: str, text_key: str = "text") -> Record:
    """Make a record of a JSON object, or raise a ValueError that says what is wrong with it."""
    own = {}
    if isinstance(data, dict):
        version = data.get("format_version")
        if isinstance(version, int | float) and version > FORMAT_VERSION:
            raise ValueError(
                f"format_version {version:g} is newer than this release can read. Upgrade "
                "spacy-stwr."
            )
        data = dict(data)
        own = {key: data.pop(key) for key in _LISTS if _is_users_own(data.get(key))}
        if text_key != "text":
            own |= {"text": data["text"]} if "text" in data else {}
            data["text"] = data.pop(text_key)
    found = validate_record(data)
    stretches = None if found.spans is None else in_text_order(map(_stretch, found.spans))
    cast = _find_cast(found.cast, stretches or [])
    return Record(
        id=default_id if found.id in (None, "") else str(found.id),
        text=found.text,
        stretches=stretches,
        meta=found.model_extra | own | found.meta,
        sections=[
            Section(s.start_char, s.end_char, s.kind, s.level or 1, s.title) for s in found.sections
        ],
        annotated=default_layers(cast) if found.annotated is None else tuple(found.annotated),
        provenance=found.provenance,
        cast=cast,
        checked=None if found.checked is None else _extents(found.checked),
        deleted=found.deleted and [(d.start_char, d.end_char, d.type) for d in found.deleted],
    )


def _offsets(start: int, end: int) -> dict[str, Any]:
    return {"start_char": start, "end_char": end}


def _character_to_json(character: Character) -> dict[str, Any]:
    return {key: value for key, value in asdict(character).items() if value or key != "manual"}


def stretch_to_json(stretch: Stretch, level: int, *, has_cast: bool) -> dict[str, Any]:
    data = _offsets(stretch.start_char, stretch.end_char)
    data["type"] = list(stretch.types) if stretch.other_types else stretch.type
    # The first release's order of keys, so that its files come back byte for byte.
    data |= {"medium": None, "score": None, "level": level}
    for field in FIELDS:
        value = getattr(stretch, field.name)
        if field.name in (_WITH_CAST if has_cast else _ALWAYS) or value not in (None, []):
            is_links = field.kind is Kind.LINKS
            data[field.name] = [_offsets(*extent) for extent in value] if is_links else value
    if stretch.other_media:
        data[MEDIUM] = list(stretch.media)
    if stretch.manual:
        data["manual"] = list(stretch.manual)
    return data | stretch.further


def to_json(record: Record) -> dict[str, Any]:
    """The record as plain values. A text that nobody has annotated has no "spans"."""
    data = {
        "format_version": FORMAT_VERSION,
        "id": record.id,
        "meta": record.meta,
        "text": record.text,
        "provenance": record.provenance,
        "sections": [
            {"kind": s.kind, "level": s.level, "title": s.title}
            | _offsets(s.start_char, s.end_char)
            for s in record.sections
        ],
    }
    if record.cast is not None:
        data["cast"] = list(map(_character_to_json, record.cast))
    if record.checked is not None:
        data["checked"] = [_offsets(*extent) for extent in record.checked]
    if record.deleted is not None:
        data["deleted"] = [_offsets(a, b) | {"type": type} for a, b, type in record.deleted]
    if record.stretches is not None:
        stretches = in_text_order(record.stretches)
        levels = find_levels((s.start_char, s.end_char) for s in stretches)
        data["spans"] = [
            stretch_to_json(stretch, level, has_cast=record.cast is not None)
            for stretch, level in zip(stretches, levels, strict=True)
        ]
        if set(record.annotated) != set(default_layers(record.cast)):
            data["annotated"] = list(record.annotated)
    return data
