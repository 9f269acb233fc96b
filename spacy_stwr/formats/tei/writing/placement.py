"""Find where in a TEI file the tags for a range of its running text can be inserted."""

import heapq
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from spacy_stwr.formats.books.flow import trim
from spacy_stwr.formats.tei import elements
from spacy_stwr.formats.tei.body import Body
from spacy_stwr.formats.tei.tree import Node, Tree
from spacy_stwr.schema import Extent


@dataclass
class Piece:
    """A range of bytes within one element, which a pair of tags can enclose."""

    start: int
    end: int
    parent: Node
    # The pieces that it is cut into where it crosses another.
    cuts: list["Piece"] = field(default_factory=list)


class Placer:
    def __init__(self, tree: Tree, body: Body) -> None:
        self._tree, self._body = tree, body
        self._runs = [node for node in body.nodes if node.text]
        self._starts = [node.flow_start for node in self._runs]
        self._ends = [node.flow_end for node in self._runs]

    def _is_inside(self, node: Node, extent: Extent) -> bool:
        own = self._body.extent(node)
        return own is not None and extent[0] <= own[0] and own[1] <= extent[1]

    def _units(self, extent: Extent) -> Iterator[tuple[Node, int, int]]:
        """The runs of text in an extent, or the inline elements that lie wholly in it."""
        start, end = self._body.layout.origin(*extent)
        for node in self._runs[bisect_right(self._ends, start) : bisect_left(self._starts, end)]:
            origin = node.flow_start
            characters = trim(node.text, max(start - origin, 0), min(end, node.flow_end) - origin)
            if characters is None:
                continue
            unit = (node, *self._tree.byte_range(node, *characters))
            while node.parent.name in elements.INLINE and self._is_inside(node.parent, extent):
                node = node.parent
                if node.parent.name not in elements.WITHOUT_MARKUP:
                    unit = (node, node.start, node.end)
            if unit[0].parent.name not in elements.WITHOUT_MARKUP:
                yield unit

    def _can_bridge(self, first: Node, second: Node) -> bool:
        """Whether one pair of tags may enclose two nodes with all that lies between them."""
        return first.parent is second.parent and all(
            not node.name or node.name in elements.INLINE
            for node in first.parent.children[first.index + 1 : second.index]
        )

    def place(self, start_char: int, end_char: int) -> list[Piece]:
        """The fewest pieces that cover a range of the text, in the text's order."""
        extent = trim(self._body.text, start_char, end_char)
        pieces: list[Piece] = []
        previous = None
        for node, start, end in self._units(extent) if extent else ():
            if previous and self._can_bridge(previous, node):
                pieces[-1].end = end
            else:
                pieces.append(Piece(start, end, node.parent))
            previous = node
        return pieces


def nest(pieces: list[Piece]) -> list[Piece]:
    """Cut the pieces so that none crosses another, and return the cuts, outer before inner.

    Of two that cross, the later is cut. Two can cross only within one element, so each cut is
    well-formed too.
    """
    waiting = [(piece.start, -piece.end, index) for index, piece in enumerate(pieces)]
    heapq.heapify(waiting)
    cuts, open_ends = [], [float("inf")]
    while waiting:
        start, _, index = heapq.heappop(waiting)
        piece = pieces[index]
        while open_ends[-1] <= start:
            open_ends.pop()
        end = int(min(piece.end, open_ends[-1]))
        if end < piece.end:
            heapq.heappush(waiting, (end, -piece.end, index))
        open_ends.append(end)
        cuts.append(replace(piece, start=start, end=end, cuts=[]))
        piece.cuts.append(cuts[-1])
    return cuts
