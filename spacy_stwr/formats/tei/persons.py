"""The cast of a TEI document: its <listPerson>, ours or the user's, and what @who points to."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from spacy_stwr.cast import FEMALE, GROUP, MALE, Character, make_id
from spacy_stwr.formats.tei.elements import SPEECHES
from spacy_stwr.formats.tei.names import read_name
from spacy_stwr.formats.tei.pointers import Prefixes
from spacy_stwr.formats.tei.provenance import is_ours
from spacy_stwr.formats.tei.tree import Node, Tree

AUTHOR, NARRATOR, DESCRIPTION, MAIN = "author", "narrator", "description", "main"
_NO_CHARACTERS = {AUTHOR, "editor", "translator"}
# 1 and 2 are the codes of ISO 5218, which TEI used to prescribe.
_GENDERS = dict.fromkeys(["f", "w", "2", "female", "woman", "weiblich"], FEMALE)
_GENDERS |= dict.fromkeys(["m", "1", "male", "man", "männlich"], MALE)
# @who may also point to a name in the text, as in the cast list of a play.
_NAMES = ("role", "castItem", "persName", "name", "rs")
_PREFIX = "prefixDef"
# TEI separates pointers by spaces, but people also type these.
_POINTER = re.compile(r"[^\s,;|]+")


def read_gender(value: str) -> str | None:
    return _GENDERS.get(value.lower())


def find_gender(person: Node) -> str | None:
    """A <person> may have it in an attribute or in an element."""
    values = [person.get("gender"), person.get("sex")]
    values += [node.get("value") or node.content() for node in person.elements("gender", "sex")]
    return (
        GROUP if person.name == "personGrp" else next(filter(None, map(read_gender, values)), None)
    )


def _read_person(node: Node, id: str) -> Character:
    labels = [label for label in node.elements("persName", "name", "orgName") if read_name(label)]
    labels.sort(key=lambda label: label.get("type") != MAIN)
    names = [read_name(label) for label in labels]
    return Character(
        id,
        names[0] if names else id,
        names,
        [note.content() for note in node.elements("note") if note.get("type") == DESCRIPTION],
        find_gender(node),
        NARRATOR in node.get("role").split(),
    )


def _find_listed(document: Node) -> Iterator[Node]:
    """The persons and the prefixes of a document, and of the corpus around it."""
    parts, above = document.elements(), document.parent
    while above:
        parts += takewhile(lambda node: node.name not in ("TEI", "teiCorpus"), above.children)
        above = above.parent
    for part in parts:
        yield from (node for node in part.walk() if node.name in ("person", "personGrp", _PREFIX))


class Persons:
    """`cast` has the characters by their ids. For the user's persons, that is their xml:id."""

    def __init__(self, tree: Tree, document: Node) -> None:
        self._ids = tree.ids
        self.cast: dict[str, Character] = {}
        # Maps each xml:id of our list to its id in the cast. They differ if that was taken or
        # invalid.
        self.our_ids: dict[str, str] = {}
        # Those that the user's own elements list or name.
        self.users_ids: set[str] = set()
        found = list(_find_listed(document))
        self._prefixes = Prefixes(node for node in found if node.name == _PREFIX)
        listed = [node for node in found if node.name != _PREFIX]
        # Our list comes first, as it is the whole cast in its order. The user may have added to it.
        for node in listed:
            if is_ours(node.parent.parent):
                self._add_ours(node)
        for node in listed:
            if not is_ours(node.parent.parent) and _NO_CHARACTERS.isdisjoint(
                node.get("role").split()
            ):
                id = node.get("xml:id") or make_id(_read_person(node, "_").name)
                self._add(node, id)
                self.users_ids.add(id)

    def _add(self, node: Node, id: str) -> None:
        if id not in self.cast:
            self.cast[id] = _read_person(node, id)

    def _add_ours(self, node: Node) -> None:
        same = next(iter(node.pointers("sameAs")), "")
        if same and not node.elements():
            self.resolve(f"#{same}")
            return
        id = same or node.get("n") or node.get("xml:id") or make_id(_read_person(node, "_").name)
        character = _read_person(node, id)
        # Our first name is for display, and need not be one that the text uses.
        self.cast[id] = replace(character, names=character.names[1:])
        self.our_ids[node.get("xml:id")] = id

    def resolve(self, value: str) -> list[str]:
        """The ids of the characters in a @who or @toWhom. Unknown ones are added to the cast."""
        words = [self._prefixes.expand(word) for word in _POINTER.findall(value)]
        if any("#" in word for word in words) or all(word in self._ids for word in words):
            return [self._resolve_id(id) for word in words if (id := word.rpartition("#")[2])]
        # No pointers, but names or addresses. A comma may be part of a name: "Berg, Ida".
        names = words if all(":" in word for word in words) else re.split("[;|]", value)
        return [self._resolve_name(name.strip()) for name in names if name.strip()]

    def _resolve_name(self, name: str) -> str:
        id = make_id(name)
        return self.cast.setdefault(id, Character(id, name, [name])).id

    def _resolve_id(self, pointer: str) -> str:
        id = self.our_ids.get(pointer, pointer)
        node = self._ids.get(id)
        if node and node.name in _NAMES and id not in self.cast and (name := read_name(node)):
            self.cast[id] = Character(id, name, [name])
        elif node:
            self._add(node, id)
        else:
            self.cast.setdefault(id, Character(id))
        return id

    def resolve_speeches(self, nodes: Iterable[Node]) -> list[tuple[Node, list[str], list[str]]]:
        """The user's elements that say who speaks or to whom, each with those two lists of ids."""
        speeches = [
            (node, self.resolve(node.get("who")), self.resolve(node.get("toWhom")))
            for node in nodes
            if node.name in SPEECHES
            and not is_ours(node)
            and (node.get("who") or node.get("toWhom"))
        ]
        self.users_ids.update(id for _, who, to_whom in speeches for id in who + to_whom)
        return speeches
