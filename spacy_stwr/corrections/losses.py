"""What one version of a record has of a person's work, and another lacks."""

from collections.abc import Iterator

import numpy

from spacy_stwr.cast import Character
from spacy_stwr.corrections.keeping import list_corrected
from spacy_stwr.corrections.marks import hides_deletions, list_answers, list_manual
from spacy_stwr.schema import ATTRIBUTIONS, CAST_LAYERS, LAST_EDIT, NO_PERSON, SPAN, Record, Stretch

_QUOTED = 50


def quote(record: Record, start: int, end: int) -> str:
    """The first words of a range and its offset, for a message."""
    words = " ".join(record.text[start:end].split())
    return f"“{words if len(words) <= _QUOTED else words[:_QUOTED] + '…'}” at {start}"


def describe(record: Record, stretch: Stretch) -> str:
    names = {character.id: character.name for character in record.cast or ()}
    speakers = " and ".join(names.get(id, id) for id in stretch.characters)
    return f"the {stretch.type} stretch {quote(record, *stretch.extent)}" + (
        f" ({speakers})" if speakers else ""
    )


def _find_heirs(old: Record, new: Record) -> dict[str, Character]:
    """Who each character has become. One that was merged lives on in the other's names."""
    cast = new.cast or ()
    by_name = {name: c for c in cast for name in (*c.descriptions, *c.names)}
    by_name |= {c.name: c for c in cast}
    by_id = {c.id: c for c in cast}
    heirs = ((c.id, by_id.get(c.id) or by_name.get(c.name)) for c in old.cast or ())
    return {id: heir for id, heir in heirs if heir}


def _holds(new: Stretch, old: Stretch, heirs: dict[str, Character]) -> bool:
    def is_same(name: str) -> bool:
        if name in CAST_LAYERS:
            ids = {heirs[id].id if id in heirs else None for id in getattr(old, name)}
            return ids == {*getattr(new, name)}
        return name == SPAN or getattr(old, name) == getattr(new, name)

    return {*list_manual(old)} <= {*list_manual(new)} and all(map(is_same, list_manual(old)))


def _has_all_of(heir: Character, character: Character, *, is_behind: bool) -> bool:
    """A model fills in an open gender, so a missing one counts only if edits are missing too."""
    return (
        heir.name == character.name
        and {*heir.names} >= {*character.names}
        and {*heir.descriptions} >= {*character.descriptions}
        and (character.gender in (None, heir.gender) or not (heir.gender or is_behind))
    )


def _is_checked(record: Record) -> numpy.ndarray:
    flags = numpy.zeros(len(record.text), dtype=bool)
    for start, end in record.checked or ():
        flags[start:end] = True
    return flags


def find_losses(old: Record, new: Record, *, is_recast: bool = False) -> Iterator[str]:
    """Describe what a person has made in `old` and `new` lacks. Both have the same text.

    With `is_recast`, the new cast is the person's later word, and so replaces the old one.
    """
    heirs = _find_heirs(old, new)
    stretches = {stretch.place: stretch for stretch in new.stretches or ()}
    for stretch in list_corrected(old, new.source.get(ATTRIBUTIONS, [])):
        if stretch.place not in stretches or not _holds(stretches[stretch.place], stretch, heirs):
            yield describe(old, stretch)
    is_checked = _is_checked(new) if old.checked else numpy.zeros(0, dtype=bool)
    for start, end in old.checked or ():
        if not all(old.text[start + at].isspace() for at in (~is_checked[start:end]).nonzero()[0]):
            yield f"the checked passage {quote(old, start, end)}"
    deleted = {*(new.deleted or ())}
    for place in old.deleted or ():
        if place in stretches or not (place in deleted or hides_deletions(new)):
            yield f"the deletion of {quote(old, *place[:2])}"
    before, after = (r.provenance.get(LAST_EDIT, {}).get("number", 0) for r in (old, new))
    for character in (c for c in old.cast or () if c.manual and not is_recast):
        heir = heirs.get(character.id)
        if not (heir and heir.manual and _has_all_of(heir, character, is_behind=before > after)):
            yield f"the character {character.name!r}"
    forgotten = {*list_answers(old, NO_PERSON)} - {*list_answers(new, NO_PERSON)}
    for character in (c for c in new.cast or () if c.id in forgotten and not c.manual):
        yield f"the deletion of the character {character.name!r}"
    # Release 0.2.0 marked neither deletions nor changes to the cast, and only counted the edits.
    if hides_deletions(old) and before > after:
        yield "the edits of a review"
