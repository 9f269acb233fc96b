"""Take our elements out of a TEI file and put new ones in. No other byte changes."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby
from xml.sax.saxutils import escape

from spacy_stwr.cast import Character
from spacy_stwr.formats.tei.body import Body
from spacy_stwr.formats.tei.markup import find_users_stretches, leave_out_users, list_labels
from spacy_stwr.formats.tei.persons import Persons
from spacy_stwr.formats.tei.provenance import WRAPPERS, digest_source, is_ours, responsibility
from spacy_stwr.formats.tei.standoff import ANNOTATED, CHECKED, DELETED, MANUAL, StandOff
from spacy_stwr.formats.tei.tree import Node, Tree
from spacy_stwr.formats.tei.writing.definitions import (
    Ids,
    define_cast,
    define_labels,
    element,
    group,
    xml_safe,
)
from spacy_stwr.formats.tei.writing.placement import Placer
from spacy_stwr.formats.tei.writing.tags import Insertion, Tagger
from spacy_stwr.schema import CAST_LAYERS, CHECKSUM, SELECTION, Extent, Record, in_text_order

_LEAVE_CDATA, _ENTER_CDATA = b"]]>", b"<![CDATA["
_TAG_START = re.compile("</?")


def _find_own_bytes(tree: Tree, node: Node) -> list[Extent]:
    if node.name in WRAPPERS:
        return tree.tags(node)
    ends_line = node.name == "standOff" and tree.source.startswith(b"\n", node.end)
    return [(node.start, node.end + ends_line)]


def remove_markup(tree: Tree) -> bytes:
    """The source without our elements, and with the text that they enclosed."""
    ours = filter(is_ours, tree.root.walk())
    cuts = sorted(cut for node in ours for cut in _find_own_bytes(tree, node))
    kept, position = bytearray(), 0
    for start, end in [*cuts, (len(tree.source), len(tree.source))]:
        part = tree.source[position:start]
        if part.startswith(_ENTER_CDATA) and kept.endswith(_LEAVE_CDATA):
            del kept[-len(_LEAVE_CDATA) :]
            part = part.removeprefix(_ENTER_CDATA)
        kept += part
        position = max(position, end)
    return bytes(kept)


def _complete_cast(record: Record) -> list[Character]:
    """The record's cast, and any character that only its stretches name."""
    cast = {character.id: character for character in record.cast or ()}
    named = (id for s in record.stretches or () for key in CAST_LAYERS for id in getattr(s, key))
    return list((cast | {id: Character(id) for id in named if id not in cast}).values())


def _find_insertions(tree: Tree, documents: list[tuple[Record, Body]]) -> Iterator[Insertion]:
    ids, checksum = Ids(tree), element("note", {"type": CHECKSUM}, digest_source(tree.source))
    used = {label for r, _ in documents for s in r.stretches or () for label in list_labels(s)}
    # An element of ours that the user has kept still points to our labels.
    used |= {id for _, body in documents for node in body.nodes for id in node.pointers("ana")}
    labels, definitions = define_labels(used, tree, ids)
    for record, body in documents:
        document, cast = body.element.parent, _complete_cast(record)
        users = Persons(tree, document)
        own = {s.place: s for _, s in find_users_stretches(body, StandOff(tree, document), users)}
        users.resolve_speeches(body.nodes)
        if record.stretches is None and cast in ([], list(users.cast.values())):
            continue
        characters, persons = define_cast(cast, users, tree, ids)
        resp = responsibility(record.provenance)
        tagger = Tagger(Placer(tree, body), ids, resp, labels, characters)
        new = [
            leave_out_users(s, own[s.place]) if s.place in own else s
            for s in record.stretches or ()
            if own.get(s.place) != s
        ]
        yield from tagger.mark(in_text_order(new), own)
        for type, ranges in ((CHECKED, record.checked), (DELETED, record.deleted)):
            if ranges is not None:
                yield from tagger.anchor(type, ranges)
        if manual := [characters[c.id] for c in cast if c.manual and c.id not in users.users_ids]:
            about = {"type": MANUAL, "target": " ".join(manual)}
            persons.append(element("note", about, "given or edited by a person"))
        lines = [*definitions, *persons, *tagger.standoff_lines, checksum]
        if selection := record.provenance.get(SELECTION):
            lines.insert(0, element("note", {"type": SELECTION}, escape(xml_safe(selection))))
        if record.stretches is not None:
            lines.insert(0, element("note", {"type": ANNOTATED}, " ".join(record.annotated)))
        in_full = responsibility(record.provenance, in_full=True)
        yield body.element.start, group("standOff", {"resp": in_full}, lines) + "\n"
        definitions = []


def add_markup(tree: Tree, documents: list[tuple[Record, Body]]) -> bytes:
    """The tree's source with each record's annotation in the body that has the same text."""
    insertions = sorted(_find_insertions(tree, documents), key=lambda insertion: insertion[0])
    prefix = tree.prefix(tree.root)
    parts, done = [], 0
    for position, together in groupby(insertions, key=lambda insertion: insertion[0]):
        tags = _TAG_START.sub(rf"\g<0>{prefix}", "".join(tag for _, tag in together)).encode()
        section = bisect_left(tree.cdata_sections, (position, 0)) - 1
        if section >= 0 and position < tree.cdata_sections[section][1]:
            tags = _LEAVE_CDATA + tags + _ENTER_CDATA
        parts += [tree.source[done:position], tags]
        done = position
    return b"".join([*parts, tree.source[done:]])
