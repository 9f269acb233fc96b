"""Remove the labels in the user's own elements that later corrections contradict."""

from collections.abc import Collection, Iterator

from spacy_stwr.corrections.manual import list_manual
from spacy_stwr.corrections.merging import Ranges
from spacy_stwr.formats.tei.body import Body
from spacy_stwr.formats.tei.markup import CAST_ATTRIBUTES, LABELS, find_users_stretches
from spacy_stwr.formats.tei.persons import Persons
from spacy_stwr.formats.tei.standoff import StandOff
from spacy_stwr.formats.tei.tree import Node, Tree
from spacy_stwr.formats.tei.writing.definitions import format_attributes
from spacy_stwr.schema import CHARACTERS, ROLES, SELECTION, SPAN, Extent, Record, Stretch

# What a <said> says of its stretch, in our markup and in that of the corpus.
_LABELLING = (
    *("direct", "aloud", "cert", *CAST_ATTRIBUTES.values()),
    *("mode", "content", "nonfact", "level", "id"),
)

Change = tuple[Extent, str]


def _rewrite(tree: Tree, node: Node, name: str, dropped: Collection[str]) -> Iterator[Change]:
    """Rename an element and drop some attributes. A <seg> with no attributes left is removed."""
    attributes = {key: v for key, v in (node.attributes or {}).items() if key not in dropped}
    if name == "seg":
        own = (p for p in node.get("ana").split() if p.removeprefix("#") not in LABELS)
        attributes["ana"] = " ".join(own)
    full, formatted = tree.prefix(node) + name, format_attributes(attributes)
    tags = [f"<{full}{formatted}>", f"</{full}>"] if formatted or name != "seg" else ["", ""]
    yield from zip(tree.tags(node), tags, strict=True)


def _contradicts(stretch: Stretch, users: Stretch) -> bool:
    """A manually set speaker must be written to @who, even if the element had none."""
    names = {*users.manual, *({CHARACTERS} & {*list_manual(stretch)})} - {SPAN, *ROLES}
    return stretch.types != users.types or any(
        getattr(stretch, name) != getattr(users, name) for name in names
    )


def _find_changes(tree: Tree, record: Record, body: Body) -> Iterator[Change]:
    document = body.element.parent
    persons, stretches = Persons(tree, document), record.stretches or []
    by_place = {stretch.place: stretch for stretch in stretches}
    labelled: set[Node] = set()
    for chain, users in find_users_stretches(body, StandOff(tree, document), persons):
        labelled.update(chain)
        stretch = by_place.get(users.place)
        # A stretch that a filter left out is not contradicted.
        if _contradicts(stretch, users) if stretch else SELECTION not in record.provenance:
            for node in chain:
                if body.extent(node):
                    yield from _rewrite(tree, node, "seg", _LABELLING)
    found = Ranges([stretch.extent for stretch in stretches])
    deleted = Ranges([place[:2] for place in record.deleted or ()])
    for node in body.nodes:
        if node.name not in ("q", "said") or node in labelled or not (extent := body.extent(node)):
            continue
        inside = [
            s
            for s in map(stretches.__getitem__, found.touching(*extent))
            if 2 * (min(extent[1], s.end_char) - max(extent[0], s.start_char))
            >= s.end_char - s.start_char
        ]
        outermost = [s for s in inside if s is inside[0] or s.start_char >= inside[0].end_char]
        wrong = [
            name
            for layer, name in CAST_ATTRIBUTES.items()
            if (ids := persons.resolve(node.get(name)))
            and any(s.is_given(layer) and getattr(s, layer) != ids for s in outermost)
        ]
        if node.name == "said" and not inside and deleted.touching(*extent):
            yield from _rewrite(tree, node, "q", _LABELLING)
        elif wrong:
            yield from _rewrite(tree, node, node.name, wrong)


def remove_conflicts(tree: Tree, documents: list[tuple[Record, Body]]) -> bytes | None:
    """The source without the user's labels that the records contradict, or None if none do.

    An element that has other attributes too stays, as a <seg>.
    """
    changes = sorted(
        change
        for record, body in documents
        if record.stretches is not None
        for change in _find_changes(tree, record, body)
    )
    parts, done = [], 0
    for (start, end), tag in changes:
        parts += [tree.source[done:start], tag.encode()]
        done = end
    return b"".join([*parts, tree.source[done:]]) if changes else None
