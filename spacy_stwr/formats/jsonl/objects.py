"""A record as a JSON object, and back, with every value checked."""

import json
from typing import Any

from spacy_stwr.schema import (
    LAYERS,
    MEDIA,
    ROLES,
    TYPES,
    Extent,
    Record,
    Section,
    Stretch,
    find_levels,
    in_text_order,
)

FORMAT_VERSION = 1
_KEYS = {"format_version", "id", "meta", "provenance", "sections", "spans", "annotated"}
_KINDS = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


def _shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else text[:59] + "…"


def _get(data: Any, key: str, kind: type, *, required: bool = False) -> Any:
    if not isinstance(data, dict):
        raise ValueError(f"expected an object with {key!r}, found {_shown(data)}.")
    value = data.get(key)
    if value is None:
        if required:
            raise ValueError(f"{key!r} is missing. The keys are {_shown(list(data))}.")
        return None
    # Tables of numbers, as in pandas, turn 3 into 3.0, and JavaScript turns 1.0 into 1.
    if {kind, type(value)} == {int, float} and abs(value) < 2**53 and value == int(value):
        return kind(value)
    if type(value) is not kind:
        raise ValueError(f"{key!r} must be {_KINDS[kind]}, not {_shown(value)}.")
    return value


def _labels(data: dict[str, Any], key: str, known: tuple[str, ...]) -> tuple[str, ...]:
    value = data.get(key)
    labels = value if isinstance(value, list) else [] if value is None else [value]
    for label in labels:
        if label not in known:
            raise ValueError(f"unknown {key} {_shown(label)}. Use {', '.join(known)}.")
    return tuple(labels)


def _extent(data: Any, text: str) -> Extent:
    start = _get(data, "start_char", int, required=True)
    end = _get(data, "end_char", int, required=True)
    if not 0 <= start <= end <= len(text):
        raise ValueError(f"{start} to {end} is no range in a text of {len(text)} characters.")
    return start, end


def _stretch(data: Any, text: str) -> Stretch:
    start, end = _extent(data, text)
    types, media = _labels(data, "type", TYPES), _labels(data, "medium", MEDIA)
    if not types:
        raise ValueError(f"the span from {start} to {end} has no 'type'.")
    links: dict[str, Any] = {
        role: [_extent(link, text) for link in _get(data, role, list) or ()] for role in ROLES
    }
    return Stretch(
        start,
        end,
        types[0],
        medium=media[0] if media else None,
        score=_get(data, "score", float),
        utterance=_get(data, "utterance", int),
        nonfactual=_get(data, "nonfactual", bool),
        other_types=types[1:],
        other_media=media[1:],
        **links,
    )


def _section(data: Any, text: str) -> Section:
    return Section(
        *_extent(data, text),
        kind=_get(data, "kind", str, required=True),
        level=_get(data, "level", int) or 1,
        title=_get(data, "title", str),
    )


def from_json(data: Any, *, default_id: str, text_key: str = "text") -> Record:
    """Make a record of a JSON object, or raise a ValueError that says what is wrong with it."""
    text = _get(data, text_key, str, required=True)
    if (version := _get(data, "format_version", int) or 1) > FORMAT_VERSION:
        raise ValueError(f"format_version {version} is newer than this release. Upgrade it.")
    spans = _get(data, "spans", list)
    further = {key: value for key, value in data.items() if key not in _KEYS and key != text_key}
    return Record(
        id=default_id if data.get("id") in (None, "") else str(data["id"]),
        text=text,
        stretches=None if spans is None else in_text_order(_stretch(s, text) for s in spans),
        meta=further | (_get(data, "meta", dict) or {}),
        sections=[_section(section, text) for section in _get(data, "sections", list) or ()],
        annotated=LAYERS if data.get("annotated") is None else _labels(data, "annotated", LAYERS),
        provenance=_get(data, "provenance", dict) or {},
    )


def _offsets(start: int, end: int) -> dict[str, Any]:
    return {"start_char": start, "end_char": end}


def _span(stretch: Stretch, level: int) -> dict[str, Any]:
    return _offsets(stretch.start_char, stretch.end_char) | {
        "type": list(stretch.types) if stretch.other_types else stretch.type,
        "medium": list(stretch.media) if stretch.other_media else stretch.medium,
        "score": stretch.score,
        "level": level,
        "utterance": stretch.utterance,
        "nonfactual": stretch.nonfactual,
        **{role: [_offsets(*extent) for extent in stretch.links(role)] for role in ROLES},
    }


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
    if record.stretches is not None:
        stretches = in_text_order(record.stretches)
        levels = find_levels((s.start_char, s.end_char) for s in stretches)
        data["spans"] = list(map(_span, stretches, levels))
        if set(record.annotated) != set(LAYERS):
            data["annotated"] = list(record.annotated)
    return data
