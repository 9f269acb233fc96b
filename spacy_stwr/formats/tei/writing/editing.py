"""Take our tags out of a TEI file and put new ones in. No other byte changes."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, groupby
from xml.sax.saxutils import quoteattr

from spacy_stwr.formats.tei import elements
from spacy_stwr.formats.tei.body import Body
from spacy_stwr.formats.tei.markup import SEG_TYPES, is_ours, responsibility, said_attributes
from spacy_stwr.formats.tei.tree import Tree
from spacy_stwr.formats.tei.writing.placement import Piece, Placer, nest
from spacy_stwr.schema import Extent, Record, in_text_order

_LEAVE_CDATA, _ENTER_CDATA = b"]]>", b"<![CDATA["

Insertion = tuple[int, str]


@dataclass
class _Mark:
    """A stretch, or a frame, cue or speaker with the stretches that it belongs to."""

    name: str
    attributes: dict[str, str]
    pieces: list[Piece]
    targets: list["_Mark"] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)


def remove_markup(tree: Tree) -> Tree:
    """The tree without our tags, and with their content."""
    ours = list(filter(is_ours, tree.root.walk()))
    if not ours:
        return tree
    tags = sorted(tag for n in ours for tag in ((n.start, n.content[0]), (n.content[1], n.end)))
    kept, position = bytearray(), 0
    for start, end in [*tags, (len(tree.source), 0)]:
        part = tree.source[position:start]
        if part.startswith(_ENTER_CDATA) and kept.endswith(_LEAVE_CDATA):
            del kept[-len(_LEAVE_CDATA) :]
            part = part.removeprefix(_ENTER_CDATA)
        kept += part
        position = end
    return Tree(bytes(kept))


def _marks(record: Record, placer: Placer) -> list[_Mark]:
    saids: list[_Mark] = []
    segs: dict[tuple[str, Extent], _Mark] = {}
    for stretch in in_text_order(record.stretches or ()):
        if not (pieces := placer.place(stretch.start_char, stretch.end_char)):
            continue
        saids.append(_Mark("said", said_attributes(stretch), pieces))
        for role, seg_type in SEG_TYPES.items():
            for extent in stretch.links(role):
                if (role, extent) not in segs:
                    segs[role, extent] = _Mark("seg", {"type": seg_type}, placer.place(*extent))
                segs[role, extent].targets.append(saids[-1])
    return saids + list(segs.values())


def _tags(mark: _Mark, ids: Iterator[str], resp: str) -> Iterator[tuple[int, str, str]]:
    """For each cut of a mark: the cut's identity, the element's name, and its attributes."""
    cuts = [cut for piece in mark.pieces for cut in piece.cuts]
    if mark.name == "said" or len(cuts) > 1:
        mark.ids = [next(ids) for _ in cuts]
    for index, cut in enumerate(cuts):
        attributes = {"xml:id": mark.ids[index]} if mark.ids else {}
        name, own = mark.name, dict(mark.attributes)
        if name == "said" and cut.parent.name in elements.WITHOUT_SAID:
            name = "seg"
            own = {"type": "said"} | {k: own[k] for k in own if k not in ("direct", "aloud")}
        attributes |= own
        if mark.targets:
            attributes["corresp"] = " ".join(f"#{target.ids[0]}" for target in mark.targets)
        if index > 0:
            attributes["prev"] = f"#{mark.ids[index - 1]}"
        if index + 1 < len(cuts):
            attributes["next"] = f"#{mark.ids[index + 1]}"
        attributes["resp"] = resp
        yield id(cut), name, "".join(f" {k}={quoteattr(v)}" for k, v in attributes.items())


def _insertions(record: Record, tree: Tree, body: Body, ids: Iterator[str]) -> Iterator[Insertion]:
    """A document's tags with their positions, in the order in which they must stand."""
    marks = _marks(record, Placer(tree, body))
    cuts = nest([piece for mark in marks for piece in mark.pieces])
    resp = responsibility(record.provenance)
    tags = {key: tag for mark in marks for key, *tag in _tags(mark, ids, resp)}
    unclosed: list[Insertion] = []
    for cut in cuts:
        while unclosed and unclosed[-1][0] <= cut.start:
            yield unclosed.pop()
        name, attributes = tags[id(cut)]
        yield cut.start, f"<{body.element.prefix}{name}{attributes}>"
        unclosed.append((cut.end, f"</{body.element.prefix}{name}>"))
    yield from reversed(unclosed)


def add_markup(tree: Tree, documents: list[tuple[Record, Body]]) -> bytes:
    """The tree's source with each record's stretches in the body that has the same text."""
    taken = {node.get("xml:id") for node in tree.root.walk() if node.name}
    ids = (id for number in count(1) if (id := f"stwr-{number}") not in taken)
    insertions = [tag for record, body in documents for tag in _insertions(record, tree, body, ids)]
    insertions.sort(key=lambda insertion: insertion[0])
    parts, done = [], 0
    for position, group in groupby(insertions, key=lambda insertion: insertion[0]):
        tags = "".join(tag for _, tag in group).encode()
        section = bisect_left(tree.cdata_sections, (position, 0)) - 1
        if section >= 0 and position < tree.cdata_sections[section][1]:
            tags = _LEAVE_CDATA + tags + _ENTER_CDATA
        parts += [tree.source[done:position], tags]
        done = position
    return b"".join([*parts, tree.source[done:]])
