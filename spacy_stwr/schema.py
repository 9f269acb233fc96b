"""The labels, the span keys, and an annotated text as plain data."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

VERSION = "0.1.0"

DIRECT, INDIRECT, FREE_INDIRECT, REPORTED = TYPES = (
    "direct",
    "indirect",
    "free_indirect",
    "reported",
)
SPEECH, THOUGHT, WRITING = MEDIA = ("speech", "thought", "writing")
FRAMES, CUES, SPEAKERS = ROLES = ("frames", "cues", "speakers")
MEDIUM, NONFACTUAL = "medium", "nonfactual"
LAYERS = (*TYPES, MEDIUM, NONFACTUAL, *ROLES)

SPANS_KEY = "stwr"
SEGMENTS_KEY = "stwr_segments"
SECTIONS_KEY = "stwr_sections"

# (start, end), end exclusive.
Extent = tuple[int, int]


@dataclass(slots=True)
class Stretch:
    """One stretch of speech, thought or writing. All offsets count characters of the text.

    Gold data may give further readings of a stretch in `other_types` and `other_media`.
    """

    start_char: int
    end_char: int
    type: str
    medium: str | None = None
    score: float | None = None
    utterance: int | None = None
    nonfactual: bool | None = None
    frames: list[Extent] = field(default_factory=list)
    cues: list[Extent] = field(default_factory=list)
    speakers: list[Extent] = field(default_factory=list)
    other_types: tuple[str, ...] = ()
    other_media: tuple[str, ...] = ()

    @property
    def types(self) -> tuple[str, ...]:
        return (self.type, *self.other_types)

    @property
    def media(self) -> tuple[str, ...]:
        return (self.medium, *self.other_media) if self.medium else ()

    def links(self, role: str) -> list[Extent]:
        """The stretch's frames, cues or speakers."""
        return getattr(self, role)


@dataclass(slots=True)
class Section:
    """A chapter, part or other division of a text."""

    start_char: int
    end_char: int
    kind: str
    level: int = 1
    title: str | None = None


@dataclass(slots=True)
class Record:
    """A document as readers yield it and writers take it.

    `stretches` is None for a text that nobody has annotated, and empty for one in which nothing
    was found. `annotated` names the layers that were labelled; the others are unknown.
    `source` holds plain values that a reader leaves for the writer of the same format.
    """

    id: str
    text: str
    stretches: list[Stretch] | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    sections: list[Section] = field(default_factory=list)
    annotated: tuple[str, ...] = LAYERS
    provenance: dict[str, Any] = field(default_factory=dict)
    source: dict[str, Any] = field(default_factory=dict)


def in_text_order(stretches: Iterable[Stretch]) -> list[Stretch]:
    """Sort stretches by their start, outer before inner."""
    return sorted(stretches, key=lambda s: (s.start_char, -s.end_char, TYPES.index(s.type)))


def find_levels(extents: Iterable[Extent]) -> list[int]:
    """Give each extent its level: 1, or one more than that of the deepest extent around it.

    Of two equal extents, the earlier one is the outer.
    """
    order = sorted(enumerate(extents), key=lambda item: (item[1][0], -item[1][1]))
    levels = [1] * len(order)
    unfinished: list[tuple[int, int]] = []
    for index, (start, end) in order:
        unfinished = [entry for entry in unfinished if entry[0] > start]
        levels[index] += max((level for stop, level in unfinished if stop >= end), default=0)
        unfinished.append((end, levels[index]))
    return levels
