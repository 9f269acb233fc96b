"""Where a span's values are stored.

spaCy stores a span's extensions by its offsets alone. So one extension, `stwr_data`, holds
{label: {name: plain value}}, and the public attributes are getters and setters over it.
"""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc, Span

from spacy_stwr.extensions.index import is_in_group
from spacy_stwr.schema import TYPES

DATA = "stwr_data"
# A stretch that a component or a reader made has all of these keys. A user's own span does not.
_WHOLE = {"score", "utterance", "frames"}


def _key(start_char: int, end_char: int) -> Any:
    """Where spaCy keeps the extension in `user_data`. Going there directly is much faster."""
    return "._.", DATA, start_char, end_char


def find_keys(doc: Doc, extension: str) -> list[Any]:
    """An extension's keys in `user_data`, which other programs may fill with keys of any type."""
    keys: Iterable[Any] = doc.user_data
    return [key for key in keys if isinstance(key, tuple) and key[:2] == ("._.", extension)]


def _follow_relabelling(span: Span, by_label: dict[str, Any]) -> dict[str, Any]:
    """A stretch that has taken the place of another on the same words takes over its values."""
    doc, own = span.doc, by_label.get(span.label_, {})
    others = [label for label in by_label if label in TYPES and label != span.label_]
    if not others or not is_in_group(doc, span.start, span.end, span.label_):
        return own
    for label in others:
        if not is_in_group(doc, span.start, span.end, label):
            own = by_label[label] | {"other_types": []} | own
            kept = {name: values for name, values in by_label.items() if name != label}
            doc.user_data[_key(span.start_char, span.end_char)] = kept | {span.label_: own}
            break
    return own


def stored_values(span: Span) -> dict[str, Any]:
    """Everything that is stored for a span under its label. Treat it as read-only."""
    by_label = span.doc.user_data.get(_key(span.start_char, span.end_char)) or {}
    values = by_label.get(span.label_, {})
    if values.keys() >= _WHOLE or span.label_ not in TYPES:
        return values
    return _follow_relabelling(span, by_label)


def store_values(doc: Doc, start_char: int, end_char: int, label: str, values: dict) -> None:
    """Replace what is stored for the span with these offsets and this label."""
    key = _key(start_char, end_char)
    doc.user_data[key] = {**(doc.user_data.get(key) or {}), label: values}


def update_values(span: Span, **values: Any) -> None:
    store_values(
        span.doc, span.start_char, span.end_char, span.label_, stored_values(span) | values
    )


def clear_values(doc: Doc, labels: Iterable[str]) -> None:
    """Forget what is stored for all spans with one of the labels."""
    dropped = set(labels)
    for key in find_keys(doc, DATA):
        by_label = doc.user_data.pop(key) or {}
        if kept := {label: by_label[label] for label in by_label if label not in dropped}:
            doc.user_data[key] = kept
