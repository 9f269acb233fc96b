"""Merge an engine's new stretches with the manual corrections of the same text."""

import warnings
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy

from spacy_stwr.corrections.manual import (
    confirm_checked,
    has_untracked_deletions,
    is_predicted,
    list_manual,
)
from spacy_stwr.errors import StwrWarning
from spacy_stwr.pairing import pair_extents
from spacy_stwr.schema import (
    ADDRESSEES,
    ATTRIBUTIONS,
    CAST_ANSWERS,
    CAST_LAYERS,
    CHARACTERS,
    DEFAULT_LAYERS,
    LAST_EDIT,
    MEDIUM,
    NONFACTUAL,
    ROLES,
    SPAN,
    TYPES,
    Extent,
    Place,
    Record,
    Stretch,
    in_text_order,
)


class Ranges:
    """An index of character ranges, to find those that overlap a given range."""

    def __init__(self, extents: Sequence[Extent]) -> None:
        self._starts, self._ends = numpy.array(extents, dtype=int).reshape(-1, 2).T

    def touching(self, start: int, end: int) -> list[int]:
        return ((self._starts < end) & (start < self._ends)).nonzero()[0].tolist()


def _pair(ours: Sequence[Place], theirs: Sequence[Place]) -> dict[int, int]:
    """{index in `ours`: index in `theirs`} for places of one type that share most of their text."""
    pairs: dict[int, int] = {}
    for type in TYPES:
        left, right = ([i for i, p in enumerate(side) if p[2] == type] for side in (ours, theirs))
        found = pair_extents([ours[i][:2] for i in left], [theirs[i][:2] for i in right])
        pairs |= {left[one]: right[other] for one, other in found.items()}
    return pairs


def list_corrected(record: Record, attributions: Sequence[Any]) -> Iterator[Stretch]:
    """The stretches with manual values.

    Those whose only manual value comes from an enclosing @who are left out, because the user's TEI
    applies that to any stretch that is found there.
    """
    ranges = Ranges([(start, end) for start, end, *_ in attributions])
    for s in filter(list_manual, record.stretches or ()):
        around = [attributions[index][2:] for index in ranges.touching(*s.extent)]
        if {*s.manual} - {ADDRESSEES} or any(
            s.is_given(layer) and all(list(ids[side]) != getattr(s, layer) for ids in around)
            for side, layer in enumerate(CAST_LAYERS)
        ):
            yield s


def _complete(stretch: Stretch, match: Stretch | None) -> Stretch:
    """A manual stretch, with the engine's values for the fields that were not set manually."""
    manual = list_manual(stretch)
    values: dict[str, Any] = {}
    if match:
        values = {name: getattr(match, name) for name in (MEDIUM, NONFACTUAL)}
        values |= {
            role: [
                (start, end)
                for start, end in match.links(role)
                if match.extent == stretch.extent
                or not (start < stretch.end_char and stretch.start_char < end)
            ]
            for role in ROLES
        }
        values = {name: value for name, value in values.items() if value is not None}
        values |= {} if SPAN in manual else {"score": match.score}
    values |= {layer: [] for layer in CAST_LAYERS}
    values |= {} if CHARACTERS in manual else {"character_score": None}
    return replace(stretch, **{name: value for name, value in values.items() if name not in manual})


def find_conflicts(settled: list[Stretch], found: list[Stretch]) -> set[int]:
    """The indexes of the found stretches that duplicate a settled one or partly overlap it."""
    matches = _pair([s.place for s in settled], [s.place for s in found])
    conflicts, ranges = set(matches.values()), Ranges([s.extent for s in found])
    for number, stretch in enumerate(settled):
        near = ranges.touching(*stretch.extent)
        if number not in matches:
            alike = pair_extents([stretch.extent], [found[index].extent for index in near])
            conflicts |= {near[index] for index in alike.values()}
            conflicts |= {
                index
                for index in near
                if found[index].type == stretch.type
                and stretch.start_char <= found[index].start_char
                and found[index].end_char <= stretch.end_char
            }
        conflicts |= {index for index in near if stretch.crosses(found[index])}
    return conflicts


def _find_deleted(record: Record, found: list[Stretch], conflicts: set[int]) -> set[int]:
    places = [stretch.place for stretch in found]
    if not has_untracked_deletions(record):
        return set(_pair(places, record.deleted or []))
    missing = set(range(len(found))) - conflicts - _pair(places, record.places).keys()
    if missing:
        cause = (
            f"{len(missing)} of the stretches that the engine found are left out. They are not in "
            "this review, and its file does not record whether you deleted them."
        )
        warnings.warn(StwrWarning(f"{record.id}: {cause}"), stacklevel=1)
    return missing


def _number_utterances(keyed: list[tuple[Hashable, Stretch]]) -> list[Stretch]:
    keys = {id(stretch): key for key, stretch in keyed}
    numbers: dict[Hashable, int] = {None: 0}
    return [
        replace(s, utterance=numbers.setdefault(keys[id(s)], len(numbers)) or None)
        for s in in_text_order(stretch for _, stretch in keyed)
    ]


def keep_corrections(earlier: Record, found: list[Stretch], provenance: dict[str, Any]) -> Record:
    """The record with its corrections, and with the found stretches everywhere else.

    Characters that a model has predicted are removed from the stretches.
    """
    is_gold, earlier = not is_predicted(earlier), confirm_checked(earlier)
    corrected = {s.place for s in list_corrected(earlier, earlier.source.get(ATTRIBUTIONS, []))}
    checked, stretches = Ranges(earlier.checked or []), earlier.stretches or ()
    settled = [s for s in stretches if s.place in corrected or checked.touching(*s.extent)]
    matches = _pair([s.place for s in settled], [s.place for s in found])
    # A stretch that already existed next to the manual ones does not conflict with them.
    beside = {*earlier.places} - {stretch.place for stretch in settled}
    dropped = {i for i in find_conflicts(settled, found) if found[i].place not in beside}
    dropped |= {index for index, s in enumerate(found) if checked.touching(*s.extent)}
    dropped |= _find_deleted(earlier, found, dropped)
    keyed: list[tuple[Hashable, Stretch]] = [
        (s.utterance, s) for index, s in enumerate(found) if index not in dropped
    ]
    for number, stretch in enumerate(settled):
        match = found[matches[number]] if number in matches else None
        own = stretch.utterance and ("earlier", stretch.utterance)
        if is_gold and checked.touching(*stretch.extent):
            match = None
        keyed.append((match.utterance if match else own, _complete(stretch, match)))
    # In a checked passage, a layer that was unknown stays unknown.
    layers = earlier.annotated if earlier.checked else DEFAULT_LAYERS
    review = {k: v for k, v in earlier.provenance.items() if k in (LAST_EDIT, CAST_ANSWERS)}
    return replace(
        earlier,
        stretches=_number_utterances(keyed) if settled or dropped else found,
        annotated=tuple(layer for layer in layers if layer not in CAST_LAYERS),
        provenance=provenance | review,
    )
