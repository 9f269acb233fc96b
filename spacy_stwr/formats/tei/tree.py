"""An XML tree that knows where each node stands in the file.

lxml does not keep these positions, and writing a tree out again would respell quotes, entities
and line ends. With the positions, the writer only inserts tags.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat

from spacy_stwr.schema import Extent

_TAG = re.compile(rb"""<(?:[^>"']+|"[^"]*"|'[^']*')*+>""")


@dataclass(slots=True, eq=False)
class Node:
    """An element or, without a name, a run of text. `start` and `end` count bytes of the source.

    `flow` is the node's range in the running text's Flow, if it is part of that.
    """

    name: str
    start: int
    end: int = 0
    attributes: dict[str, str] = field(default_factory=dict)
    text: str = ""
    prefix: str = ""
    content: Extent = (0, 0)
    parent: Any = None
    index: int = 0
    children: list["Node"] = field(default_factory=list)
    flow: Extent | None = None

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "").strip()

    def elements(self, *names: str) -> list["Node"]:
        """The children that have one of the names or, without names, all child elements."""
        return [c for c in self.children if c.name and (not names or c.name in names)]

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in the file's order."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)


class Tree:
    """The tree of well-formed XML in UTF-8, whatever encoding it declares."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.cdata_sections: list[Extent] = []
        self._open = [Node("document", 0)]
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.StartCdataSectionHandler = self._cdata
        parser.Parse(source, True)
        del self._parser
        self.root = self._open[0].children[0]

    def _add(self, node: Node) -> None:
        node.parent = self._open[-1]
        node.index = len(node.parent.children)
        node.parent.children.append(node)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        start = self._parser.CurrentByteIndex
        if tag := _TAG.match(self.source, start):
            prefix, colon, name = name.rpartition(":")
            node = Node(name, start, tag.end(), attributes, prefix=prefix + colon)
            self._add(node)
            self._open.append(node)
        else:  # An element inside an entity has no tags in the file, so only its text counts.
            self._open.append(self._open[-1])

    def _end(self, name: str) -> None:
        node = self._open.pop()
        if node is self._open[-1]:
            return
        node.content = (node.end, node.end)
        if self.source[node.end - 2 : node.end] != b"/>":
            node.content = (node.end, self._parser.CurrentByteIndex)
            node.end = self.source.index(b">", node.content[1]) + 1

    def _text(self, text: str) -> None:
        start = self._parser.CurrentByteIndex
        in_cdata = self.cdata_sections and start < self.cdata_sections[-1][1]
        if self.source.startswith(b"&", start) and not in_cdata:
            self._add(Node("", start, self.source.index(b";", start) + 1, text=text))
        else:
            self._add(Node("", start, start + len(text.encode()), text=text))

    def _cdata(self) -> None:
        start = self._parser.CurrentByteIndex
        if self.source.startswith(b"<", start):
            self.cdata_sections.append((start, self.source.index(b"]]>", start) + 3))

    def byte_range(self, node: Node, start: int, end: int) -> Extent:
        """Where some characters of a run of text stand. An entity is taken whole."""
        if self.source[node.start : node.end] != node.text.encode():
            return node.start, node.end
        before, through = node.text[:start].encode(), node.text[:end].encode()
        return node.start + len(before), node.start + len(through)
