"""An XML tree that records the byte offsets of each node.

lxml does not keep these offsets, and serialising a tree would change quotes, entities and line
ends. With the offsets, the writer only has to insert tags.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from xml.parsers import expat

from spacy_stwr.formats.tei.elements import TOKENS
from spacy_stwr.schema import Extent

_TAG = re.compile(rb"""<(?:[^>"']+|"[^"]*"|'[^']*')*+>""")
_PREFIX = re.compile(rb"<([^\s:>]+:)?")
# Longer text is cut into several runs, so that finding a character's bytes takes constant time.
_LONGEST_RUN = 500


@dataclass(slots=True, eq=False)
class Node:
    """An element or, without a name, a run of text. `start` and `end` count bytes of the source.

    `flow_start` and `flow_end` are its range in the running text's Flow, if it is part of that.
    A file with an element for each word has millions of nodes, so they hold no empty containers.
    """

    name: str
    start: int
    end: int
    attributes: dict[str, str] | None = None
    text: str = ""
    parent: Any = None
    index: int = 0
    children: Any = ()
    flow_start: int = 0
    flow_end: int = 0

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "").strip() if self.attributes else ""

    def pointers(self, attribute: str) -> list[str]:
        """The ids that an attribute points to in this file."""
        return [value[1:] for value in self.get(attribute).split() if value.startswith("#")]

    def elements(self, *names: str) -> list["Node"]:
        """The children that have one of the names or, without names, all child elements."""
        return [c for c in self.children if c.name and (not names or c.name in names)]

    def find(self, *path: str) -> list["Node"]:
        """The elements at the end of a path of names."""
        nodes = [self]
        for name in path:
            nodes = [child for parent in nodes for child in parent.elements(name)]
        return nodes

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in the file's order."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def content(self) -> str:
        """All text in the element, on one line."""
        # Parts of a name may have no space between them:
        # <forename>A</forename><surname>B</surname>.
        parts = (" " if n.name in ("forename", "surname") else n.text for n in self.walk())
        return " ".join("".join(parts).split())


class Tree:
    """The tree of well-formed XML in UTF-8, whatever encoding it declares."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        self.cdata_sections: list[Extent] = []
        self.ids: dict[str, Node] = {}
        self._open = [Node("document", 0, 0, children=[])]
        self._strings: dict[str, str] = {}
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.StartCdataSectionHandler = self._cdata
        try:
            parser.Parse(source, True)
        except BaseException:
            self.close()
            raise
        finally:
            del self._parser, self._strings
        self.root: Node = self._open[0].children[0]

    def close(self) -> None:
        """Free the nodes at once. The garbage collector might leave them for the whole run."""
        waiting = self._open
        while waiting:
            node = waiting.pop()
            waiting += node.children
            node.children = ()

    def _add(self, node: Node) -> None:
        node.parent = self._open[-1]
        node.index = len(node.parent.children)
        node.parent.children.append(node)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        start = self._parser.CurrentByteIndex
        if not (tag := _TAG.match(self.source, start)):
            # An element inside an entity has no tags in the file, so only its text counts.
            self._open.append(self._open[-1])
            return
        name = name.rpartition(":")[2]
        node = Node(self._strings.setdefault(name, name), start, tag.end(), children=[])
        if id := attributes.get("xml:id", "").strip():
            self.ids.setdefault(id, node)
        if name in TOKENS:  # Lemmas and tags would take more memory than all else.
            attributes = {"join": attributes["join"]} if "join" in attributes else {}
        node.attributes = attributes or None
        self._add(node)
        self._open.append(node)

    def _end(self, name: str) -> None:
        node = self._open.pop()
        if node is self._open[-1]:
            return
        node.children = tuple(node.children)
        if self.source[node.end - 2 : node.end] != b"/>":
            node.end = self.source.index(b">", self._parser.CurrentByteIndex) + 1

    def _text(self, text: str) -> None:
        start = self._parser.CurrentByteIndex
        in_cdata = self.cdata_sections and start < self.cdata_sections[-1][1]
        if self.source.startswith(b"&", start) and not in_cdata:
            self._add(Node("", start, self.source.index(b";", start) + 1, text=text))
            return
        for at in range(0, len(text), _LONGEST_RUN):
            run = text[at : at + _LONGEST_RUN]
            end = start + len(run.encode())
            self._add(Node("", start, end, text=self._strings.setdefault(run, run)))
            start = end

    def _cdata(self) -> None:
        start = self._parser.CurrentByteIndex
        if self.source.startswith(b"<", start):
            self.cdata_sections.append((start, self.source.index(b"]]>", start) + 3))

    def prefix(self, element: Node) -> str:
        """The namespace prefix of an element, with its colon, if it has one."""
        return _PREFIX.findall(self.source, element.start, element.start + 200)[0].decode()

    def tags(self, element: Node) -> list[Extent]:
        """The byte ranges of an element's start tag, and of its end tag if it has one."""
        inside = element.start + len(next(_TAG.finditer(self.source, element.start))[0])
        if inside == element.end:
            return [(element.start, element.end)]
        return [(element.start, inside), (self.source.rindex(b"<", 0, element.end), element.end)]

    def byte_range(self, node: Node, start: int, end: int) -> Extent:
        """The byte range of some characters in a run of text. An entity is never split."""
        if (
            len(node.text) > _LONGEST_RUN
            or self.source[node.start : node.end] != node.text.encode()
        ):
            return node.start, node.end
        before, through = node.text[:start].encode(), node.text[:end].encode()
        return node.start + len(before), node.start + len(through)
