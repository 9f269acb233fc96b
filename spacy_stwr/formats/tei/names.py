"""Read a person's name, without the other information in its element."""

import re
from collections.abc import Iterator

from spacy_stwr.formats.tei.tree import Node

_NO_NAME = {"idno", "note", "birth", "death", "affiliation", "email", "roleDesc", "actor"}
# These often have no space between them: <forename>Ida</forename><surname>Berg</surname>.
_PARTS = {"forename", "surname", "nameLink", "roleName", "addName", "genName"}
# A printed cast list has "Eve," or "Emilia Galotti.", but also "Marquise von O."
_LIST_MARK = re.compile(r"\s*[,:;]$|(?<=\w{3})\.$")


def _pieces(node: Node) -> Iterator[str]:
    yield " " if node.name in _PARTS else node.text
    # A further name with a type or a language is a pen name or a translation.
    others = [n for n in node.elements("persName")[1:] if n.get("type") or n.get("xml:lang")]
    for child in node.children:
        if child.name not in _NO_NAME and child not in others:
            yield from _pieces(child)


def read_name(node: Node) -> str:
    """The name in an element such as <author>, <persName> or <castItem>, on one line."""
    if node.name == "castItem" and (roles := node.elements("role")):
        return ", ".join(map(read_name, roles))
    name = " ".join("".join(_pieces(node)).split())
    return _LIST_MARK.sub("", name) if node.name in ("castItem", "role") else name
