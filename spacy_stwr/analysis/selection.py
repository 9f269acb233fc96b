"""Choose stretches by their type, medium, level and character."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from spacy_stwr.analysis.completeness import check_media
from spacy_stwr.cast import Character
from spacy_stwr.formats.tables.cast_file import NARRATOR
from spacy_stwr.formats.tables.user_table import match_key
from spacy_stwr.schema import SELECTION, TYPES, Record, Stretch, find_levels, in_text_order


def with_levels(record: Record) -> list[tuple[Stretch, int]]:
    """The stretches in text order, each with its level."""
    stretches = in_text_order(record.stretches or ())
    levels = find_levels((stretch.start_char, stretch.end_char) for stretch in stretches)
    return list(zip(stretches, levels, strict=True))


def find_named(cast: Iterable[Character], name: str) -> list[Character]:
    """The characters with this name. If there are none, try ids, other names, descriptions."""
    ranked: dict[int, list[Character]] = {}
    for c in cast:
        ranks = ([c.name], [c.id], [*c.names, *[NARRATOR] * c.narrator], c.descriptions)
        for rank, names in enumerate(ranks):
            if match_key(name) in map(match_key, names):
                ranked.setdefault(rank, []).append(c)
    return ranked[min(ranked)] if ranked else []


@dataclass(frozen=True)
class Selection:
    """A stretch is chosen if it has one of the types, levels, characters and media, where given."""

    types: tuple[str, ...] = ()
    levels: tuple[int, ...] = ()
    characters: tuple[str, ...] = ()
    media: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.types or self.levels or self.characters or self.media)

    def apply(self, record: Record) -> Record:
        """The record with only the chosen stretches. Other types are marked as not annotated.

        Levels are computed from the stretches, so a nested stretch stores its original level in
        `further`. After filtering by medium, level or character, no passage is complete any more,
        so none counts as checked.
        """
        if not self:
            return record
        if self.media:
            check_media(record)
        ids = {c.id for name in self.characters for c in find_named(record.cast or (), name)}
        stretches = [
            s if level == 1 else replace(s, further=s.further | {"level": level})
            for s, level in with_levels(record)
            if (not self.types or s.type in self.types)
            and (not self.media or s.medium in self.media)
            and (not self.levels or level in self.levels)
            and (not self.characters or ids.intersection(s.characters))
        ]
        dropped = {*TYPES} - {*(self.types or TYPES)}
        annotated = tuple(layer for layer in record.annotated if layer not in dropped)
        options = {
            "type": self.types,
            "medium": self.media,
            "level": self.levels,
            "character": self.characters,
        }
        chosen = [f"--{name} {value}" for name, values in options.items() for value in values]
        earlier = record.provenance.get(SELECTION, "")
        provenance = record.provenance | {SELECTION: " ".join([earlier, *chosen]).strip()}
        checked = None if self.levels or self.characters or self.media else record.checked
        return replace(
            record, stretches=stretches, annotated=annotated, provenance=provenance, checked=checked
        )
