"""What the component reads from a Doc, and what it writes back."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.training import Example as SpacyExample

from spacy_stwr.cast import Character
from spacy_stwr.characters.protocol import Example
from spacy_stwr.corrections.manual import confirm_checked
from spacy_stwr.extensions.casts import get_cast, get_given_cast, set_cast
from spacy_stwr.extensions.values import stored_values, update_values
from spacy_stwr.records import get_source, get_stretches, to_record
from spacy_stwr.schema import (
    ADDRESSEES,
    ATTRIBUTIONS,
    CAST_LAYERS,
    CHARACTERS,
    CHECKSUM,
    SPANS_KEY,
    Place,
    Stretch,
)

# The speaker mentions that the component has replaced, and their replacements. With them, a
# second run reads what the first one read.
_REPLACED = "replaced_speakers"
# A score of 1 is reserved for what a user has set.
_MAX_SCORE = 0.999


class Result(NamedTuple):
    given: list[Character]
    cast: list[Character]
    before: list[Stretch]
    after: list[Stretch]


def _by_place(stretches: list[Stretch]) -> dict[Place, Stretch]:
    return {stretch.place: stretch for stretch in stretches}


def _relative(stretch: Stretch) -> list[list[int]]:
    return [
        [start - stretch.start_char, end - stretch.start_char] for start, end in stretch.speakers
    ]


def apply_attributions(stretches: list[Stretch], attributions: list) -> None:
    """Apply a file's own speakers and addressees, such as @who in TEI, to the stretches.

    Each attribution applies to the outermost stretches that lie at least half inside it. Where
    attributions are nested, the inner one wins.
    """
    starts = [stretch.start_char for stretch in stretches]
    for start, end, who, to_whom in reversed(attributions):
        reach = 0
        for stretch in stretches[bisect_left(starts, 2 * start - end) : bisect_left(starts, end)]:
            shared = min(end, stretch.end_char) - max(start, stretch.start_char)
            if stretch.start_char < reach or 2 * shared < stretch.end_char - stretch.start_char:
                continue
            reach = stretch.end_char
            if to_whom and not stretch.is_given(ADDRESSEES):
                stretch.addressees, stretch.manual = list(to_whom), (*stretch.manual, ADDRESSEES)
            if who and not stretch.is_given(CHARACTERS):
                stretch.characters, stretch.character_score = list(who), 1.0


def read_input(doc: Doc) -> tuple[list[Stretch], list[Character]]:
    """The stretches, and the characters that the user has listed or has set on any of them."""
    has_checked = doc.spans[SPANS_KEY].attrs.get("checked")
    stretches = (
        confirm_checked(to_record(doc)).stretches if has_checked else get_stretches(doc)
    ) or []
    places = _by_place(stretches)
    for span in doc.spans[SPANS_KEY]:
        if replaced := stored_values(span).get(_REPLACED):
            stretch, origin = places[span.start_char, span.end_char, span.label_], span.start_char
            if _relative(stretch) == list(map(list, replaced[1])):
                stretch.speakers = [(origin + start, origin + end) for start, end in replaced[0]]
    apply_attributions(stretches, get_source(doc).get(ATTRIBUTIONS, []))
    cast = {character.id: character for character in get_cast(doc) or ()}
    given = {character.id: character for character in get_given_cast(doc)}
    for stretch in stretches:
        for layer in filter(stretch.is_given, CAST_LAYERS):
            ids = getattr(stretch, layer)
            ids[:] = filter(cast.__contains__, ids)
            given |= {id: cast[id] for id in ids if id not in given}
    return stretches, list(given.values())


def write_result(doc: Doc, result: Result, *, weights_name: str, checksum: str) -> None:
    set_cast(doc, result.cast, given=result.given)
    group, before, after = doc.spans[SPANS_KEY], _by_place(result.before), _by_place(result.after)
    for span in group:
        old, new = (s[span.start_char, span.end_char, span.label_] for s in (before, after))
        values = {name: getattr(new, name) for name in (*CAST_LAYERS, "character_score")}
        values |= {"speakers": _relative(new), "manual": list(new.manual)}
        if old.speakers != new.speakers:
            values[_REPLACED] = [_relative(old), _relative(new)]
        update_values(span, **values)
    provenance = group.attrs.get("provenance", {})
    both = f"{str(provenance.get(CHECKSUM, '')).partition('-')[0]}-{checksum}"
    group.attrs["provenance"] = provenance | {CHARACTERS: weights_name, CHECKSUM: both}
    if "annotated" in group.attrs:
        group.attrs["annotated"] = list(dict.fromkeys([*group.attrs["annotated"], *CAST_LAYERS]))


def with_people(
    stretch: Stretch, characters: Iterable[str], addressees: Iterable[str], score: float
) -> Stretch:
    """A copy of the stretch with an engine's answer, in the layers that are not given."""
    new = replace(stretch, character_score=1.0)
    if not stretch.is_given(CHARACTERS):
        new.characters = list(dict.fromkeys(characters))
        new.character_score = min(round(score, 3), _MAX_SCORE) if new.characters else None
    if not stretch.is_given(ADDRESSEES):
        others = [id for id in dict.fromkeys(addressees) if id not in new.characters]
        new.addressees = others if new.characters else []
    elif ADDRESSEES not in stretch.manual:
        # Once the stretch has a score, the next run would otherwise take them for the model's own.
        new.manual = (*stretch.manual, ADDRESSEES)
    return new


def without_characters(stretches: Iterable[Stretch]) -> list[Stretch]:
    return [
        replace(s, characters=[], character_score=None, addressees=[], manual=()) for s in stretches
    ]


def read_example(example: SpacyExample) -> Example:
    """The gold, and the stretches to attribute: the predicted ones, or else gold's own."""
    gold = to_record(example.reference)
    found = get_stretches(example.predicted) or gold.stretches or []
    return Example(gold, without_characters(found))
