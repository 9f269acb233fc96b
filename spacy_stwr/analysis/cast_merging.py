"""Merge a user's cast table into the cast of a record, before the record is annotated."""

from collections.abc import Container, Iterable
from dataclasses import replace
from functools import cache

from spacy_stwr.cast import Character, make_id
from spacy_stwr.corrections.manual import find_given_cast, is_own_markup
from spacy_stwr.formats.tables.cast_file import NARRATOR, CastFile, Listed
from spacy_stwr.formats.tables.user_table import match_key
from spacy_stwr.german.spelling import fold
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import ATTRIBUTIONS, CAST_LAYERS, CHARACTERS, Record, Stretch


def has_characters(record: Record) -> bool:
    """Whether the stretches have been attributed to characters. Having a cast is not enough."""
    stretches = record.stretches or ()
    is_known = record.cast is not None and CHARACTERS in record.annotated
    if is_own_markup(record):
        return is_known and all(stretch.characters for stretch in stretches)
    return is_known and (not stretches or any(stretch.characters for stretch in stretches))


def _match_rows(earlier: list[Character], listed: list[Listed]) -> dict[str, int]:
    """Map the id of each earlier character that the table lists to its index in `listed`.

    A character is matched by a row's name, else by its id, else by an alias that only one row has.
    """
    by_name = {match_key(c.name): index for index, (c, _) in enumerate(listed)}
    by_id = {row.id: index for index, (_, rows) in enumerate(listed) for row in rows}
    by_alias: dict[str, set[int]] = {}
    for index, (c, _) in enumerate(listed):
        for alias in (*c.names, *c.descriptions):
            by_alias.setdefault(match_key(alias), set()).add(index)
    matches = {}
    for c in earlier:
        candidates = by_alias.get(name := match_key(c.name), set())
        found = [by_name.get(name), by_id.get(c.id), *(candidates if len(candidates) == 1 else ())]
        if indexes := [index for index in found if index is not None]:
            matches[c.id] = indexes[0]
    return matches


def _without(character: Character, taken: Container[str]) -> Character:
    names, descriptions = (
        [alias for alias in aliases if match_key(alias) not in taken]
        for aliases in (character.names, character.descriptions)
    )
    return replace(character, names=names, descriptions=descriptions)


def _join_casts(record: Record, listed: list[Listed]) -> tuple[list[Character], dict[str, str]]:
    """Return the merged cast, and a mapping from the earlier ids to the new ones.

    A row with an id and names, as `cast` writes it, replaces the earlier character. Any other row
    adds to what is known about the character.
    """
    earlier = find_given_cast(record)
    matches, cast = _match_rows(earlier, listed), [character for character, _ in listed]
    taken = {match_key(alias) for c in cast for alias in (*c.names, *c.descriptions)}
    for old in (_without(c, taken) for c in reversed(earlier) if c.id in matches):
        new, rows = cast[index := matches[old.id]], listed[index][1]
        has_id = any(row.id for row in rows)
        if not (has_id and (listed[index][0].names or listed[index][0].descriptions)):
            cast[index] = replace(
                new,
                id=new.id if has_id else old.id,
                names=list(dict.fromkeys(new.names + old.names)),
                descriptions=list(dict.fromkeys(new.descriptions + old.descriptions)),
                gender=new.gender or old.gender,
                narrator=new.narrator or old.narrator,
            )
    taken |= {match_key(character.name) for character in cast}
    left = [_without(character, taken) for character in earlier if character.id not in matches]
    ids = {character.id for character in left}
    for index, character in enumerate(cast):
        if character.id in ids:
            cast[index] = replace(character, id=make_id(character.name, ids | {c.id for c in cast}))
        ids.add(cast[index].id)
    return cast + left, {c.id: c.id for c in left} | {id: cast[n].id for id, n in matches.items()}


def apply_cast_file(record: Record, file: CastFile) -> Record:
    """The record with the file's characters in its cast, if the file has rows for it.

    Manual attributions are kept, and so are the user's characters that no row lists. The model's
    attributions are removed.
    """
    if not (listed := list(file.characters(record))):
        return record
    cast, new_ids = _join_casts(record, listed)

    def carry_over(ids: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(new_ids[id] for id in ids if id in new_ids))

    def update(stretch: Stretch) -> Stretch:
        characters, addressees = (
            carry_over(getattr(stretch, layer)) if stretch.is_given(layer) else []
            for layer in CAST_LAYERS
        )
        score = stretch.character_score if stretch.is_given(CHARACTERS) else None
        return replace(stretch, characters=characters, addressees=addressees, character_score=score)

    stretches = record.stretches and list(map(update, record.stretches))
    source = dict(record.source)
    if marked := source.get(ATTRIBUTIONS):
        source[ATTRIBUTIONS] = [[start, end, *map(carry_over, ids)] for start, end, *ids in marked]
    provenance = {key: value for key, value in record.provenance.items() if key != CHARACTERS}
    return replace(record, stretches=stretches, cast=cast, source=source, provenance=provenance)


def _folded(text: str) -> str:
    return f" {' '.join(map(cache(fold), split_words(text).forms))} "


def find_matched_rows(record: Record, file: CastFile) -> set[int]:
    """The lines of the rows whose character has a stretch, or is named or described in the text."""
    stretches = record.stretches or ()
    active = {id for s in stretches for layer in CAST_LAYERS for id in getattr(s, layer)}
    names = {match_key(c.name) for c in record.cast or () if c.id in active}
    text, lines = cache(lambda: _folded(record.text)), set()
    for rows in file.group_rows(record):
        for row in rows:
            c = row.character
            aliases = [*c.names, *c.descriptions, *[NARRATOR] * c.narrator]
            # The name of a character with several rows says nothing about any one of them.
            if len(rows) == 1 or not aliases:
                aliases.append(c.name)
            is_active = len(rows) == 1 and match_key(c.name) in names
            if is_active or any(_folded(alias) in text() for alias in aliases):
                lines.add(row.line)
    return lines
