"""The running text and the sections of one TEI document."""

import re
from collections.abc import Iterator

from spacy_stwr.formats.books import flow
from spacy_stwr.formats.books.headings import NOTES_KIND, guess_kinds
from spacy_stwr.formats.tei import elements
from spacy_stwr.formats.tei.tree import Node
from spacy_stwr.schema import Extent, Section

_MARKS = (
    dict.fromkeys(elements.BLOCKS, flow.PARAGRAPH)
    | dict.fromkeys(elements.VERSES, flow.VERSE)
    | dict.fromkeys(elements.SPACED, " ")
    | dict.fromkeys(elements.LINE_BREAKS, flow.LINE)
    | dict.fromkeys(elements.PAGE_BREAKS, flow.ASIDE)
)
_BREAKS = {"no": flow.JOIN, "yes": flow.LINE}
# TextGrid's types of division say how the heading is printed, and not what the division is.
_NO_KIND = re.compile(r"h\d|text|div|")


def find_documents(root: Node) -> Iterator[Node]:
    """The <TEI> elements that have a text: the root, or the members of a corpus."""
    if root.elements("text"):
        yield root
    for member in root.elements("TEI", "teiCorpus"):
        yield from find_documents(member)


class Body:
    """Reads the body of a <TEI> element, and notes on each node where it went in the Flow.

    Notes follow the text, each as a paragraph of its own.
    """

    def __init__(self, document: Node) -> None:
        self.element = document.elements("text")[0]
        self.is_corpus = any(fs.get("type") == "metadata" for fs in self.element.elements("fs"))
        self.nodes: list[Node] = []
        self._notes: list[Node] = []
        self._flow = flow.Flow()
        self._read(self.element)
        notes_start = self._flow.position
        for note in self._notes:  # The list grows if a note has notes.
            self._flow.add(flow.PARAGRAPH)
            for child in note.children:
                self._read(child)
        self.layout = self._flow.lay_out(
            keep_lines=self.is_corpus or self.element.get("xml:space") == "preserve"
        )
        self.text = self.layout.text
        self._notes_extent = self.layout.extent(notes_start, self._flow.position)

    def _read(self, node: Node) -> None:
        is_editorial = node.name == "note" and node.get("type") == "editorial"
        if node.name in elements.LEFT_OUT or node.name in elements.NOTES:
            if node.name in elements.NOTES and not is_editorial:
                self._notes.append(node)
            self._flow.add(flow.ASIDE if node.name in {"fw", *elements.NOTES} else "")
            return
        children = node.children
        if node.name in elements.ALTERNATIVES:
            children = (node.elements(*elements.PREFERRED) or node.elements())[:1]
        mark = _BREAKS.get(node.get("break")) or _MARKS.get(node.name)
        self.nodes.append(node)
        self._flow.add(mark)
        start = self._flow.position
        self._flow.add(node.text)
        for child in children:
            self._read(child)
        node.flow = (start, self._flow.position)
        self._flow.add(mark)

    def extent(self, node: Node) -> Extent | None:
        """The characters of the text that a node gave, if any."""
        return self.layout.extent(*node.flow) if node.flow else None

    def _divisions(self, parent: Node, level: int) -> Iterator[Section]:
        for node in parent.elements("body", "group", "text", *elements.DIVISIONS):
            extent, kind = self.extent(node), node.get("type")
            heads = filter(None, map(self.extent, node.elements("head")))
            title = ": ".join(" ".join(self.text[start:end].split()) for start, end in heads)
            kind = "" if _NO_KIND.fullmatch(kind) else kind
            if extent and node.name in elements.DIVISIONS and (kind or title):
                title = title.replace(".: ", ". ") or node.get("n")
                yield Section(*extent, kind, level, title or None)
                yield from self._divisions(node, level + 1)
            else:
                yield from self._divisions(node, level)

    def sections(self) -> list[Section]:
        """The divisions that have a type or a heading, and the notes."""
        sections = guess_kinds(list(self._divisions(self.element, 1)))
        return sections + ([Section(*self._notes_extent, NOTES_KIND)] if self._notes_extent else [])
