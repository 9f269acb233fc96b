"""A question about the cast as the page shows it: its passages, and the edit for each answer."""

import re
from typing import Any

from spacy_stwr.characters.protocol import Question
from spacy_stwr.review.cast_edits import Merge, find_character
from spacy_stwr.schema import Extent, Record

# In characters: how much of the text is shown on either side.
_AROUND = 170


def make_merge(record: Record, *ids: str) -> Merge:
    """Merge two characters. Keep a proper name, or else that of the one with more stretches."""

    def weigh(id: str) -> tuple[bool, int]:
        has_name = any(name != "ich" for name in find_character(record, id).names)
        return has_name, sum(id in stretch.characters for stretch in record.stretches or ())

    gone, kept = sorted(ids, key=weigh)
    # "Zwicker (2)" only has its number because of "Zwicker".
    if find_character(record, kept).name.startswith(f"{find_character(record, gone).name} ("):
        gone, kept = kept, gone
    return Merge(kind="merge", id=gone, into=kept)


def _quote(text: str, extents: list[Extent]) -> list[dict[str, Any]]:
    """Each passage as parts, of which every second is highlighted. Nearby passages are joined."""
    edges: list[list[int]] = []
    for start, end in extents:
        if end > start + _AROUND:
            end = max(text.rfind(" ", start, start + _AROUND), start + 1)
        if not edges or start - edges[-1][-1] > 2 * _AROUND:
            edges.append([start, end])
        elif start >= edges[-1][-1]:
            edges[-1] += [start, end]
    passages = []
    for own in edges:
        first, last = max(own[0] - _AROUND, 0), own[-1] + _AROUND
        parts = [text[a:b] for a, b in zip([first, *own], [*own, last], strict=True)]
        if first:
            parts[0] = re.sub(r"^\S*", "…", parts[0])
        if last < len(text):
            parts[-1] = re.sub(r"\S*\Z", "…", parts[-1], count=1)
        passages.append({"start": own[0], "parts": parts})
    return passages


def describe_question(record: Record, question: Question) -> dict[str, Any]:
    merges = [make_merge(record, question.id, id).model_dump() for id in question.candidates]
    return question._asdict() | {
        "merges": merges,
        "passages": _quote(record.text, question.passages),
    }
