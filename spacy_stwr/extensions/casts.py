"""Where a Doc's cast is stored.

`Doc.from_docs` drops a Doc's own extensions, but keeps those of its tokens. So the cast is stored
on the first token, and the casts of joined Docs are merged when they are first read.
"""

from collections.abc import Container, Iterable
from dataclasses import replace
from typing import Any
from weakref import WeakSet

from spacy.tokens import Doc

from spacy_stwr.cast import Character, make_id
from spacy_stwr.errors import PipelineError
from spacy_stwr.extensions.values import find_keys, stored_values, update_values
from spacy_stwr.schema import CAST_LAYERS, SPANS_KEY

DATA = "stwr_cast_data"
_KEY: Any = ("._.", DATA, 0, None)
_JOINED: WeakSet[Doc] = WeakSet()


def _rename(doc: Doc, start_char: int, end_char: int, ids: dict[str, str]) -> None:
    for span in doc.spans.get(SPANS_KEY, ()):
        if start_char <= span.start_char < end_char:
            old = {layer: stored_values(span).get(layer, ()) for layer in CAST_LAYERS}
            update_values(span, **{key: [ids.get(id, id) for id in old[key]] for key in old})


def _join(doc: Doc, keys: list[Any]) -> None:
    """Merge characters that have the same id and name. Other clashing ids are replaced."""
    cast: dict[str, dict[str, Any]] = {}
    given: dict[str, dict[str, Any]] = {}
    for key, end in zip(keys, [*(key[2] for key in keys[1:]), len(doc.text)], strict=True):
        stored, ids = doc.user_data.pop(key), {}
        taken = {*cast, *(character["id"] for character in stored["cast"])}
        for character in stored["cast"]:
            id = character["id"]
            if cast.get(id, character)["name"] != character["name"]:
                id = ids[character["id"]] = make_id(character["name"], taken)
                taken.add(id)
            cast.setdefault(id, character | {"id": id})
        for character in stored["given"]:
            id = ids.get(character["id"], character["id"])
            given.setdefault(id, character | {"id": id})
        if ids:
            _rename(doc, key[2], end, ids)
    doc.user_data[_KEY] = {"cast": list(cast.values()), "given": list(given.values())}


def join_casts(doc: Doc) -> None:
    """Call this before reading a span's ids, which it may change."""
    if doc not in _JOINED:
        _JOINED.add(doc)
        keys = sorted(key for key in find_keys(doc, DATA) if doc.user_data[key])
        if keys not in ([], [_KEY]):
            _join(doc, keys)


def _stored(doc: Doc) -> dict[str, Any] | None:
    join_casts(doc)
    return doc.user_data.get(_KEY)


def get_cast(doc: Doc) -> list[Character] | None:
    """The Doc's cast, or None if it has never had one."""
    stored = _stored(doc)
    return None if stored is None else [Character(**values) for values in stored["cast"]]


def get_given_cast(doc: Doc) -> list[Character]:
    """The characters that came from outside, as they were before a component added to them."""
    return [Character(**values) for values in (_stored(doc) or {}).get("given", ())]


def find_characters(doc: Doc, ids: Iterable[str]) -> list[Character]:
    """The characters of the cast that have these ids."""
    cast = (_stored(doc) or {}).get("cast", ())
    return [Character(**values) for id in ids for values in cast if values["id"] == id]


def _to_plain(character: Character) -> dict[str, Any]:
    """As `dataclasses.asdict` would, many times faster."""
    return {key: list(v) if isinstance(v, list) else v for key, v in vars(character).items()}


def set_cast(doc: Doc, cast: list[Character], *, given: list[Character] | None = None) -> None:
    """Replace the cast. All of it counts as given, unless `given` says which part does."""
    join_casts(doc)
    given = cast if given is None else given
    doc.user_data[_KEY] = {"cast": list(map(_to_plain, cast)), "given": list(map(_to_plain, given))}


def drop_found_cast(doc: Doc, named: Container[str]) -> None:
    """Keep only the given characters, and those whose ids are `named`."""
    given = get_given_cast(doc)
    ids = {character.id for character in given}
    if kept := [c for c in get_cast(doc) or () if c.id in ids or c.id in named]:
        set_cast(doc, kept, given=given)
    else:
        doc.user_data.pop(_KEY, None)


def set_own_cast(doc: Doc, cast: Iterable[Character]) -> None:
    """Set a user's cast. Stretches lose the characters that are no longer in it."""
    cast = list(cast)
    if not all(isinstance(character, Character) for character in cast):
        raise PipelineError(f"stwr_cast must be a list of spacy_stwr.Character, not {cast!r}.")
    ids: set[str] = set()
    for character in cast:
        if character.id in ids:
            raise PipelineError(
                f"stwr_cast has two characters with the id {character.id!r}. Give each its own id."
            )
        ids.add(character.id)
    set_cast(doc, [replace(character, manual=True) for character in cast])
    for span in doc.spans.get(SPANS_KEY, ()):
        for layer in CAST_LAYERS:
            if not ids.issuperset(own := stored_values(span).get(layer, ())):
                update_values(span, **{layer: [id for id in own if id in ids]})


def add_character(doc: Doc, character: Character) -> str:
    """Add a user's character to the cast unless it is there, and return its id."""
    if (known := find_characters(doc, [character.id])) and known[0].name == character.name:
        return character.id
    cast, character = get_cast(doc) or [], replace(character, manual=True)
    if known:
        if namesake := next((c for c in cast if c.name == character.name), None):
            return namesake.id
        character = replace(character, id=make_id(character.name, {c.id for c in cast}))
    set_cast(doc, [*cast, character], given=[*get_given_cast(doc), character])
    return character.id
