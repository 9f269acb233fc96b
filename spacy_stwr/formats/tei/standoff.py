"""Read our <standOff>, which holds what the attributes of a <said> cannot."""

from collections import defaultdict

from spacy_stwr.formats.tei.body import Body
from spacy_stwr.formats.tei.provenance import is_ours
from spacy_stwr.formats.tei.tree import Node, Tree
from spacy_stwr.schema import LAYERS, SELECTION, TYPES, Extent, Place

ANNOTATED, CHECKED, DELETED, MANUAL = "annotated", "checked", "deleted", "manual"


class StandOff:
    """A document without one, as the first release wrote them, has no `layers`."""

    def __init__(self, tree: Tree, document: Node) -> None:
        self._ids = tree.ids
        self._parts = [c for n in document.elements("standOff") if is_ours(n) for c in n.elements()]
        self.layers: tuple[str, ...] | None = None
        for note in self._find("note", ANNOTATED):
            self.layers = tuple(layer for layer in note.content().split() if layer in LAYERS)
        self.manual_persons = [
            id for n in self._find("note", MANUAL) for id in n.pointers("target")
        ]
        self.selection = " ".join(note.content() for note in self._find("note", SELECTION))
        # By the xml:id of a stretch's first part.
        self.certainties = {id: n for n in self._find("certainty") for id in n.pointers("target")}
        self.links: dict[str, dict[str, str]] = defaultdict(dict)
        for link in (node for node in self._parts if node.name == "link"):
            stretch, _, characters = link.get("target").partition(" ")
            self.links[stretch.removeprefix("#")][link.get("type")] = characters

    def _find(self, name: str, type: str = "") -> list[Node]:
        return [node for node in self._parts if (node.name, node.get("type")) == (name, type)]

    def label(self, id: str) -> str:
        """What a pointer of @ana means. It is the id itself, unless the user had taken that."""
        node = self._ids.get(id)
        is_defined = node and node.name == "interp" and is_ours(node.parent.parent)
        return node.get("n") or id if node and is_defined else id

    def _read_ranges(self, type: str, body: Body) -> list[Place] | None:
        if not (groups := self._find("spanGrp", type)):
            return None
        ranges = []
        for span in groups[0].elements("span"):
            start, end = (self._ids.get(span.get(edge)[1:]) for edge in ("from", "to"))
            if start and end and (extent := body.layout.extent(start.flow_start, end.flow_end)):
                ranges.append((*extent, span.get("type")))
        return ranges

    def checked(self, body: Body) -> list[Extent] | None:
        ranges = self._read_ranges(CHECKED, body)
        return None if ranges is None else [(start, end) for start, end, _ in ranges]

    def deleted(self, body: Body) -> list[Place] | None:
        ranges = self._read_ranges(DELETED, body)
        return ranges and [place for place in ranges if place[2] in TYPES]
