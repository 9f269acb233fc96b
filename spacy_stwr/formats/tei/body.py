"""The running text and the sections of one TEI document."""

import re
from collections import Counter
from collections.abc import Iterator

from spacy_stwr.formats.books import flow
from spacy_stwr.formats.books.headings import NOTES_KIND, guess_kinds
from spacy_stwr.formats.tei import elements
from spacy_stwr.formats.tei.spacing import Spacing, find_spacing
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
    """Reads the body of a <TEI> element, and stores each node's position in the Flow.

    Notes follow the text, each as a paragraph of its own. `left_out` counts the skipped characters
    that a user might have expected to be read.
    """

    def __init__(self, document: Node) -> None:
        self._texts = document.elements("text")
        self.element = self._texts[0]
        self.is_corpus = any(fs.get("type") == "metadata" for fs in self.element.elements("fs"))
        notes_start = self._read_all(Spacing())
        # Spaces depend on the order of reading, so a text that lacks them is read a second time.
        if (spacing := find_spacing(self.nodes)) != Spacing():
            notes_start = self._read_all(spacing)
        self.layout = self._flow.lay_out(
            keep_lines=self.is_corpus or self.element.get("xml:space") == "preserve"
        )
        self.text = self.layout.text
        self._notes_extent = self.layout.extent(notes_start, self._flow.position)

    def _read_all(self, spacing: Spacing) -> int:
        """Build the Flow from scratch, and return where its notes start."""
        self.nodes: list[Node] = []
        self.left_out: Counter[str] = Counter()
        self._notes: list[Node] = []
        self._flow = flow.Flow()
        for text in self._texts:
            self._read(text, spacing)
        notes_start = self._flow.position
        for note in self._notes:  # The list grows if a note has notes.
            self._flow.add(flow.PARAGRAPH)
            for child in note.children:
                self._read(child, spacing)
        return notes_start

    def _set_aside(self, node: Node) -> None:
        if node.name == "note" and node.get("type") == "editorial":
            self.left_out["editorial notes"] += len(node.content())
        elif node.name in elements.NOTES:
            self._notes.append(node)
        elif node.name in elements.MISSED:
            self.left_out[f"<{node.name}>"] += len(node.content())
        self._flow.add(flow.ASIDE if node.name in {"fw", *elements.NOTES} else "")

    def _read(self, node: Node, spacing: Spacing) -> None:
        if not node.name:
            self.nodes.append(node)
            node.flow_start = self._flow.position
            self._flow.add(None if node in spacing.dropped else node.text)
            node.flow_end = self._flow.position
            return
        if node.name in elements.LEFT_OUT or node.name in elements.NOTES:
            self._set_aside(node)
            return
        children = node.children
        if node.name in elements.ALTERNATIVES:
            children = (node.elements(*elements.PREFERRED) or node.elements())[:1]
        mark = _BREAKS.get(node.get("break")) or _MARKS.get(node.name)
        self.nodes.append(node)
        self._flow.add(mark or " " * (node in spacing.spaced))
        node.flow_start = self._flow.position
        for child in children:
            self._read(child, spacing)
        node.flow_end = self._flow.position
        self._flow.add(mark)

    def extent(self, node: Node) -> Extent | None:
        """The range of the text that comes from a node, if any."""
        return self.layout.extent(node.flow_start, node.flow_end)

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
        sections = guess_kinds([s for text in self._texts for s in self._divisions(text, 1)])
        return sections + ([Section(*self._notes_extent, NOTES_KIND)] if self._notes_extent else [])
