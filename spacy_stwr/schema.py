"""The labels, the span keys, and an annotated text as plain data."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from spacy_stwr.cast import Character
from spacy_stwr.fields import Kind, describe, list_fields

VERSION = "0.3.0"

DIRECT, INDIRECT, FREE_INDIRECT, REPORTED = TYPES = (
    "direct",
    "indirect",
    "free_indirect",
    "reported",
)
SPEECH, THOUGHT, WRITING = MEDIA = ("speech", "thought", "writing")
FRAMES, CUES, SPEAKERS = ROLES = ("frames", "cues", "speakers")
MEDIUM, NONFACTUAL = "medium", "nonfactual"
CHARACTERS, ADDRESSEES = CAST_LAYERS = ("characters", "addressees")
LAYERS = (*TYPES, MEDIUM, NONFACTUAL, *ROLES, *CAST_LAYERS)
# The layers of a stored record that names none. They are spelled out, because this list must never
# grow.
DEFAULT_LAYERS = (
    *("direct", "indirect", "free_indirect", "reported"),
    *("medium", "nonfactual", "frames", "cues", "speakers"),
)
# In a stretch's `manual`, this means its boundaries and its type.
SPAN = "span"

# In a record's provenance: the checksum of the engine's weights, a hyphen, and that of the
# characters' weights.
CHECKSUM = "checksum"
# In the provenance, the name of the characters' engine begins with this if it is a language model.
LLM_PREFIX = "llm:"
# In the provenance: the number and the position of a review's last edit, where it resumes.
LAST_EDIT = "last_edit"
# In the provenance: the ids of the cast entries that a review deleted as not being persons, and of
# those that it confirmed as distinct.
CAST_ANSWERS = "cast_answers"
NO_PERSON, DISTINCT = "no_person", "distinct"
# In the provenance: the options by which a result was filtered, such as "--type direct".
SELECTION = "selection"
# In a record's `source`: the ranges to which a user's own TEI gives @who and @toWhom.
ATTRIBUTIONS = "attributions"
# In a record's `source`: the turns that the TEI marks with <sp> and <u>.
TURNS = "turns"

SPANS_KEY = "stwr"
SEGMENTS_KEY = "stwr_segments"
SECTIONS_KEY = "stwr_sections"

# (start, end), end exclusive.
Extent = tuple[int, int]
# An extent and a type. No two stretches of a text have the same.
Place = tuple[int, int, str]


@dataclass(slots=True)
class Stretch:
    """One stretch of speech, thought or writing. All offsets count characters of the text.

    This is the one table of a stretch's fields: each that is described here has an extension, a
    key in JSON Lines, a value on the page and, with `column`, a column in CSV.

    Gold data may give further readings in `other_types` and `other_media`. `manual` names what a
    person has set or confirmed: fields, or SPAN. `further` holds a user's own keys.
    """

    start_char: int
    end_char: int
    type: str
    medium: str | None = describe(Kind.LABEL, labels=MEDIA, column="medium")
    score: float | None = describe(Kind.NUMBER, column="score")
    utterance: int | None = describe(Kind.COUNT, column="utterance")
    nonfactual: bool | None = describe(Kind.FLAG, column="nonfactual")
    frames: list[Extent] = describe(Kind.LINKS, column="frame")
    cues: list[Extent] = describe(Kind.LINKS, column="cue")
    speakers: list[Extent] = describe(Kind.LINKS, column="speaker")
    other_types: tuple[str, ...] = ()
    other_media: tuple[str, ...] = ()
    characters: list[str] = describe(Kind.CAST, column="character")
    character_score: float | None = describe(Kind.NUMBER, column="character_score")
    addressees: list[str] = describe(Kind.CAST, column="addressee")
    manual: tuple[str, ...] = ()
    further: dict[str, Any] = field(default_factory=dict)

    @property
    def extent(self) -> Extent:
        return self.start_char, self.end_char

    @property
    def place(self) -> Place:
        return self.start_char, self.end_char, self.type

    @property
    def types(self) -> tuple[str, ...]:
        return (self.type, *self.other_types)

    @property
    def media(self) -> tuple[str, ...]:
        return (self.medium, *self.other_media) if self.medium else ()

    def crosses(self, other: "Stretch") -> bool:
        """Whether the two overlap although neither lies inside the other."""
        first, second = sorted([self.extent, other.extent])
        return first[0] < second[0] < first[1] < second[1]

    def links(self, role: str) -> list[Extent]:
        """The stretch's frames, cues or speakers."""
        return getattr(self, role)

    def is_given(self, layer: str) -> bool:
        """Whether its CHARACTERS or ADDRESSEES come from outside, so that no model may change them.

        A model always gives a score, and one below 1.
        """
        scores = (None, 1) if layer == CHARACTERS else (None,)
        return layer in self.manual or bool(getattr(self, layer) and self.character_score in scores)


FIELDS = list_fields(Stretch)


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
    `cast` is None where nobody has looked for characters; stretches name them by id. Where there
    is `checked`, only those ranges are gold. `deleted` has the places from which a person has
    removed a stretch, and is None where nobody has kept track of that.
    `source` holds plain values that a reader leaves for the writer of the same format.
    """

    id: str
    text: str
    stretches: list[Stretch] | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    sections: list[Section] = field(default_factory=list)
    annotated: tuple[str, ...] = DEFAULT_LAYERS
    provenance: dict[str, Any] = field(default_factory=dict)
    source: dict[str, Any] = field(default_factory=dict)
    cast: list[Character] | None = None
    checked: list[Extent] | None = None
    deleted: list[Place] | None = None

    @property
    def places(self) -> list[Place]:
        return [stretch.place for stretch in self.stretches or ()]

    def is_checked(self, stretch: Stretch) -> bool:
        """Whether a stretch lies in what is gold."""
        start, end = stretch.start_char, stretch.end_char
        return self.checked is None or any(a <= start and end <= b for a, b in self.checked)


def default_layers(cast: list[Character] | None) -> tuple[str, ...]:
    """The layers of a stored document that names none."""
    return DEFAULT_LAYERS if cast is None else (*DEFAULT_LAYERS, *CAST_LAYERS)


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
