"""A question about the cast as the page shows it: its passages, and the edit for each answer."""

import re
from typing import Any

from spacy_stwr.cast import Character
from spacy_stwr.characters.protocol import Question
from spacy_stwr.review.cast_edits import Merge, find_character
from spacy_stwr.schema import Extent, Record

# In characters: how much of the text is shown on either side.
_AROUND = 170


def _has_name(character: Character) -> bool:
    return any(name != "ich" for name in character.names)


def make_merge(record: Record, id: str, candidate: str) -> Merge:
    """The candidate's name stays, unless only the other is a proper name."""
    own, other = find_character(record, id), find_character(record, candidate)
    gone, kept = (other, own) if _has_name(own) and not _has_name(other) else (own, other)
    return Merge(kind="merge", id=gone.id, into=kept.id)


def _quote(text: str, extents: list[Extent]) -> list[dict[str, Any]]:
    """Each passage in parts, of which every second one is marked. Those that meet become one."""
    edges: list[list[int]] = []
    for start, end in extents:
        end = min(end, start + _AROUND)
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
