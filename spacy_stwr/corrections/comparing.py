"""Find the manual corrections that one version of a record has and another lacks."""

from collections.abc import Iterator

import numpy

from spacy_stwr.cast import Character
from spacy_stwr.corrections.manual import has_untracked_deletions, list_answers, list_manual
from spacy_stwr.corrections.merging import list_corrected
from spacy_stwr.schema import ATTRIBUTIONS, CAST_LAYERS, LAST_EDIT, NO_PERSON, SPAN, Record, Stretch

_MAX_QUOTE = 50


def quote(record: Record, start: int, end: int) -> str:
    """The first words of a range and its offset, for a message."""
    words = " ".join(record.text[start:end].split())
    return f"“{words if len(words) <= _MAX_QUOTE else words[:_MAX_QUOTE] + '…'}” at {start}"


def describe(record: Record, stretch: Stretch) -> str:
    names = {character.id: character.name for character in record.cast or ()}
    speakers = " and ".join(names.get(id, id) for id in stretch.characters)
    return f"the {stretch.type} stretch {quote(record, *stretch.extent)}" + (
        f" ({speakers})" if speakers else ""
    )


def _match_characters(old: Record, new: Record) -> dict[str, Character]:
    """Map each old id to its new character. A merged character is found by its name."""
    cast = new.cast or ()
    by_name = {name: c for c in cast for name in (*c.descriptions, *c.names)}
    by_name |= {c.name: c for c in cast}
    by_id = {c.id: c for c in cast}
    matches = ((c.id, by_id.get(c.id) or by_name.get(c.name)) for c in old.cast or ())
    return {id: match for id, match in matches if match}


def _keeps_manual_values(new: Stretch, old: Stretch, matches: dict[str, Character]) -> bool:
    def is_same(name: str) -> bool:
        if name in CAST_LAYERS:
            ids = {matches[id].id if id in matches else None for id in getattr(old, name)}
            return ids == {*getattr(new, name)}
        return name == SPAN or getattr(old, name) == getattr(new, name)

    return {*list_manual(old)} <= {*list_manual(new)} and all(map(is_same, list_manual(old)))


def _has_all_of(match: Character, character: Character, *, is_behind: bool) -> bool:
    """A model may fill in the gender, so a missing one counts only if `new` has fewer edits."""
    return (
        match.name == character.name
        and {*match.names} >= {*character.names}
        and {*match.descriptions} >= {*character.descriptions}
        and (character.gender in (None, match.gender) or not (match.gender or is_behind))
    )


def _is_checked(record: Record) -> numpy.ndarray:
    flags = numpy.zeros(len(record.text), dtype=bool)
    for start, end in record.checked or ():
        flags[start:end] = True
    return flags


def find_losses(old: Record, new: Record, *, has_new_cast: bool = False) -> Iterator[str]:
    """Describe each correction in `old` that `new` lacks. Both must have the same text.

    With `has_new_cast`, the user has given a new cast, which may replace the old one.
    """
    matches = _match_characters(old, new)
    stretches = {stretch.place: stretch for stretch in new.stretches or ()}
    for stretch in list_corrected(old, new.source.get(ATTRIBUTIONS, [])):
        if stretch.place not in stretches or not _keeps_manual_values(
            stretches[stretch.place], stretch, matches
        ):
            yield describe(old, stretch)
    is_checked = _is_checked(new) if old.checked else numpy.zeros(0, dtype=bool)
    for start, end in old.checked or ():
        if not all(old.text[start + at].isspace() for at in (~is_checked[start:end]).nonzero()[0]):
            yield f"the checked passage {quote(old, start, end)}"
    deleted = {*(new.deleted or ())}
    for place in old.deleted or ():
        if place in stretches or not (place in deleted or has_untracked_deletions(new)):
            yield f"the deletion of {quote(old, *place[:2])}"
    before, after = (r.provenance.get(LAST_EDIT, {}).get("number", 0) for r in (old, new))
    for character in (c for c in old.cast or () if c.manual and not has_new_cast):
        match = matches.get(character.id)
        if not (match and match.manual and _has_all_of(match, character, is_behind=before > after)):
            yield f"the character {character.name!r}"
    forgotten = {*list_answers(old, NO_PERSON)} - {*list_answers(new, NO_PERSON)}
    for character in (c for c in new.cast or () if c.id in forgotten and not c.manual):
        yield f"the deletion of the character {character.name!r}"
    # Release 0.2.0 marked neither deletions nor changes to the cast, and only counted the edits.
    if has_untracked_deletions(old) and before > after:
        yield "the edits of a review"
