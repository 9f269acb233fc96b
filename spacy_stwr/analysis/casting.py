"""The cast with which a record goes into a pipeline: its own, a user's file, or none."""

from dataclasses import replace
from functools import cache

from spacy_stwr.formats.tables.cast_file import NARRATOR, CastFile
from spacy_stwr.formats.tables.user_table import match_key
from spacy_stwr.german.spelling import fold
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import CAST_LAYERS, CHARACTERS, Record, Stretch


def has_characters(record: Record) -> bool:
    """Whether the stretches have been given their characters. A cast alone does not say so."""
    stretches = record.stretches or ()
    is_known = record.cast is not None and CHARACTERS in record.annotated
    return is_known and (not stretches or any(stretch.characters for stretch in stretches))


def without_results(record: Record) -> Record:
    """The record to annotate anew. A cast that an earlier run found, and nobody touched, goes.

    The persons of a user's own TEI stay.
    """
    stretches, own = record.stretches or (), set(record.source.get("persons", ()))
    is_found = any(s.characters and not s.is_given(CHARACTERS) for s in stretches)
    is_touched = any(
        s.manual or (s.is_given(CHARACTERS) and not own.issuperset(s.characters)) for s in stretches
    )
    if is_touched or not is_found:
        return replace(record, stretches=None)
    cast = [character for character in record.cast or () if character.id in own]
    return replace(record, stretches=None, cast=cast or None)


def recast(record: Record, file: CastFile) -> Record:
    """The record with the file's cast in place of its own, if the file has rows for it.

    What a person has attributed stays: with the row of that character's name or id, or else with
    the character itself. What a model has attributed is dropped.
    """
    if not (found := list(file.characters(record.id))):
        return record
    cast = {character.id: character for character, _ in found}
    by_id = {row.id: character.id for character, rows in found for row in rows}
    by_id |= {id: id for id in cast}
    by_name = {match_key(character.name): id for id, character in cast.items()}
    earlier = {character.id: character for character in record.cast or ()}

    def carry_over(id: str) -> str:
        new = by_name.get(match_key(earlier[id].name)) or by_id.get(id, id)
        return cast.setdefault(new, earlier[id]).id

    def restate(stretch: Stretch) -> Stretch:
        given = {
            layer: list(dict.fromkeys(map(carry_over, getattr(stretch, layer))))
            for layer in CAST_LAYERS
            if stretch.is_given(layer)
        }
        score = stretch.character_score if "characters" in given else None
        characters, addressees = (given.get(layer, []) for layer in CAST_LAYERS)
        return replace(stretch, characters=characters, addressees=addressees, character_score=score)

    stretches = record.stretches and list(map(restate, record.stretches))
    source = dict(record.source)
    if marked := source.get("attributions"):  # A user's own @who and @toWhom in TEI.
        source["attributions"] = [
            [start, end, *(list(map(carry_over, ids)) for ids in sides)]
            for start, end, *sides in marked
        ]
    return replace(record, stretches=stretches, cast=list(cast.values()), source=source)


def _folded(text: str) -> str:
    return f" {' '.join(map(cache(fold), split_words(text).forms))} "


def find_matched_rows(record: Record, file: CastFile) -> set[int]:
    """The lines of the rows whose character has a stretch, or is named or described in the text."""
    stretches = record.stretches or ()
    active = {id for s in stretches for layer in CAST_LAYERS for id in getattr(s, layer)}
    names = {match_key(c.name) for c in record.cast or () if c.id in active}
    text, lines = cache(lambda: _folded(record.text)), set()
    for rows in file.group_rows(record.id):
        for row in rows:
            c = row.character
            calls = [*c.names, *c.descriptions, *[NARRATOR] * c.narrator]
            # The name of a character with several rows says nothing about any one of them.
            if len(rows) == 1 or not calls:
                calls.append(c.name)
            is_active = len(rows) == 1 and match_key(c.name) in names
            if is_active or any(_folded(call) in text() for call in calls):
                lines.add(row.line)
    return lines
