"""Our <standOff>: the labels and persons that our attributes point to, and their ids."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from spacy_stwr.cast import GROUP, Character, make_id
from spacy_stwr.formats.tei.markup import LABELS
from spacy_stwr.formats.tei.persons import DESCRIPTION, MAIN, NARRATOR, Persons
from spacy_stwr.formats.tei.tree import Tree

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LETTERS = "A-Za-zÀ-ÖØ-öø-ÿ_"
_VALID_ID = re.compile(f"[{_LETTERS}][-.0-9{_LETTERS}]*")


def xml_safe(value: Any) -> str:
    """The value with a space for each character that XML forbids."""
    return _NOT_XML.sub(" ", str(value))


def format_attributes(attributes: dict[str, Any]) -> str:
    """Attributes formatted for a tag. Those that are None or empty are left out."""
    given = {name: value for name, value in attributes.items() if value not in (None, "")}
    return "".join(f" {name}={quoteattr(xml_safe(value))}" for name, value in given.items())


def element(name: str, attributes: dict[str, Any], content: str = "") -> str:
    start = f"<{name}{format_attributes(attributes)}"
    return f"{start}>{content}</{name}>" if content else f"{start}/>"


def group(name: str, attributes: dict[str, Any], lines: list[str]) -> str:
    return element(name, attributes, "\n".join(["", *lines, ""]) if lines else "")


class Ids:
    """Gives out xml:ids that nothing else in the file has."""

    def __init__(self, tree: Tree) -> None:
        self._taken = set(tree.ids)
        self._numbered = (f"stwr-{number}" for number in count(1))

    def claim(self, preferred: str) -> str:
        is_free = _VALID_ID.fullmatch(preferred) and preferred not in self._taken
        self._taken.add(id := preferred if is_free else make_id(preferred, self._taken))
        return id

    def number(self) -> str:
        return self.claim(next(id for id in self._numbered if id not in self._taken))


def define_labels(used: set[str], tree: Tree, ids: Ids) -> tuple[dict[str, str], list[str]]:
    """The pointer for each label, and an <interpGrp> of those that the file does not define."""
    pointers, lines = {}, []
    for label in filter(used.__contains__, LABELS):
        if label in tree.ids and tree.ids[label].name in ("category", "interp"):
            pointers[label] = f"#{label}"
            continue
        pointers[label] = f"#{(id := ids.claim(label))}"
        own = {"xml:id": id, "n": label if id != label else None}
        lines.append(element("interp", own, LABELS[label]))
    return pointers, [group("interpGrp", {}, lines)] if lines else []


def _describe(character: Character) -> Iterator[str]:
    yield element("persName", {"type": MAIN}, escape(xml_safe(character.name)))
    for name in character.names:
        yield element("persName", {}, escape(xml_safe(name)))
    for description in character.descriptions:
        yield element("note", {"type": DESCRIPTION}, escape(xml_safe(description)))


def define_cast(
    cast: list[Character], users: Persons, tree: Tree, ids: Ids
) -> tuple[dict[str, str], list[str]]:
    """The pointer for each character's id, and a <listPerson>.

    A person of the user's is only named with @sameAs, and described only where ours differs.
    """
    pointers, lines = {}, []
    for character in cast:
        is_users = character.id in users.cast and character.id in tree.ids
        id = character.id if is_users else ids.claim(character.id)
        pointers[character.id] = f"#{id}"
        own: dict[str, Any] = {"sameAs": f"#{id}"} if is_users else {"xml:id": id}
        content = ""
        if not is_users or character != users.cast[id]:
            own["n"] = character.id if id != character.id else None
            own["sex"] = character.gender if character.gender != GROUP else None
            own["role"] = NARRATOR if character.narrator else None
            content = "".join(_describe(character))
        lines.append(element("personGrp" if character.gender == GROUP else "person", own, content))
    return pointers, [group("listPerson", {}, lines)] if lines else []
