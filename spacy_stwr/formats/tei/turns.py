"""The turns of a play or an interview: each <sp> and <u>, and what is spoken in it."""

from collections.abc import Iterator

from spacy_stwr.formats.books.flow import trim
from spacy_stwr.formats.tei.body import Body
from spacy_stwr.formats.tei.tree import Node
from spacy_stwr.schema import Extent

_TURNS = ("sp", "u")
_SILENT = ("stage", "castList", "trailer")
# A turn inside another, as in a play within a play, does not belong to the outer turn.
_UNSPOKEN = ("speaker", "stage", "incident", "kinesic", "vocal", *_TURNS)


def _find_unspoken(node: Node, body: Body) -> Iterator[Extent]:
    for child in node.elements():
        if child.name not in _UNSPOKEN:
            yield from _find_unspoken(child, body)
        elif extent := body.extent(child):
            yield extent


def read_turns(body: Body) -> Iterator[list[list[int]]]:
    """For each turn: its whole range, and then each spoken range that has a word.

    In a text with turns, a stage direction or the like counts as one in which nothing is spoken.
    """
    has_turns = any(node.name in _TURNS for node in body.nodes)
    for node in body.nodes if has_turns else ():
        if node.name in _SILENT and (whole := body.extent(node)):
            yield [list(whole)]
        elif node.name in _TURNS and (whole := body.extent(node)):
            gaps = sorted(gap for gap in _find_unspoken(node, body) if gap[1] <= whole[1])
            edges = [whole[0], *(edge for gap in gaps for edge in gap), whole[1]]
            parts = (trim(body.text, *part) for part in zip(edges[::2], edges[1::2], strict=True))
            spoken = [p for p in parts if p and any(map(str.isalnum, body.text[slice(*p)]))]
            yield [list(extent) for extent in (whole, *spoken)]
