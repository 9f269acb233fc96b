"""TEI input: the body's text, its sections, the header's metadata, any stretches and cast."""

import codecs
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any
from xml.parsers.expat import ExpatError

from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.tei.body import Body, find_documents
from spacy_stwr.formats.tei.corpus_markup import LabelError, read_corpus_markup
from spacy_stwr.formats.tei.header import read_meta
from spacy_stwr.formats.tei.markup import read_markup
from spacy_stwr.formats.tei.persons import Persons
from spacy_stwr.formats.tei.provenance import META, is_ours, read_provenance
from spacy_stwr.formats.tei.standoff import StandOff
from spacy_stwr.formats.tei.tree import Node, Tree
from spacy_stwr.formats.tei.turns import read_turns
from spacy_stwr.formats.xml_parsing import check_xml
from spacy_stwr.schema import (
    ATTRIBUTIONS,
    CAST_LAYERS,
    CHARACTERS,
    DEFAULT_LAYERS,
    SELECTION,
    TURNS,
    TYPES,
    Record,
    in_text_order,
)

# These codecs keep the byte order mark as a character, so that it is written back as it was.
_BY_FIRST_BYTES = {
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}


def _parse(file: InputFile) -> tuple[Tree, str]:
    """The file's tree, once lxml has checked it against the limits, and its encoding."""
    encoding = file.options.encoding
    data = file.decode().encode() if encoding else file.data
    declared = check_xml(data, file, encoding="utf-8" if encoding else None)
    encoding = _BY_FIRST_BYTES.get(file.data[:2]) or encoding or declared
    try:
        is_utf8 = codecs.lookup(encoding).name == "utf-8" and data is file.data
        return Tree(data if is_utf8 else file.data.decode(encoding).encode()), encoding
    except (LookupError, UnicodeError, ExpatError) as error:
        raise file.error(f"invalid XML: {error}.") from None


def _is_quotation(node: Node) -> bool:
    """An element that names a type is gold, which no model may see, and not part of the text."""
    is_labelled = node.get("mode") or any(label in TYPES for label in node.pointers("ana"))
    return not (is_ours(node) or is_labelled or node.get("direct") in ("false", "0"))


def _read_hints(body: Body, persons: Persons) -> dict[str, Any]:
    """What the user's markup tells a model: headings, quotations, turns, and who speaks."""
    quotations = [node for node in body.nodes if node.name in ("q", "said") and _is_quotation(node)]
    hints: dict[str, Any] = body.layout.to_source(
        headings=((n.flow_start, n.flow_end) for n in body.nodes if n.name == "head"),
        quotations=((node.flow_start, node.flow_end) for node in quotations),
    )
    for node, *ids in persons.resolve_speeches(body.nodes):
        if extent := body.extent(node):
            hints.setdefault(ATTRIBUTIONS, []).append([*extent, *ids])
    return hints | ({TURNS: turns} if (turns := list(read_turns(body))) else {})


def _read_document(tree: Tree, document: Node, id: str, file: InputFile) -> Record:
    body, standoff, persons = Body(document), StandOff(tree, document), Persons(tree, document)
    if not body.element.elements("body", "group"):
        raise file.error("the TEI document has no <body>.")
    file.warn_of_loss(len(body.text), body.left_out)
    stretches, layers = read_markup(body, standoff, persons), standoff.layers
    is_annotated = stretches or layers is not None or body.is_corpus
    if layers is None:
        stretches = stretches or [stretch for _, stretch in read_corpus_markup(body)]
        named = (layer for layer in CAST_LAYERS if any(getattr(s, layer) for s in stretches))
        layers = (*DEFAULT_LAYERS, *named)
    hints = _read_hints(body, persons)
    manual = persons.users_ids | {persons.our_ids.get(id, id) for id in standoff.manual_persons}
    cast = [replace(character, manual=id in manual) for id, character in persons.cast.items()]
    selection = {SELECTION: standoff.selection} if standoff.selection else {}
    columns = document.find("teiHeader", "fileDesc", "notesStmt", "note")
    return Record(
        id=id,
        text=body.text,
        stretches=in_text_order(stretches) if stretches or is_annotated else None,
        meta=read_meta(document)
        | {n.get("n"): n.content() for n in columns if n.get("type") == META},
        sections=body.sections(),
        annotated=layers,
        provenance=read_provenance(document) | selection,
        source=hints,
        cast=cast if cast or CHARACTERS in layers else None,
        checked=standoff.checked(body),
        deleted=standoff.deleted(body),
    )


def read_tei(file: InputFile) -> Iterator[Record]:
    """Yield one record for a <TEI>, and one for each member of a <teiCorpus>.

    The first record's `source` holds the whole file, for the writer.
    """
    tree, encoding = _parse(file)
    records = []
    with closing(tree):
        if tree.root.name not in ("TEI", "TEI.2", "teiCorpus"):
            raise file.error(
                f"this is not TEI: the root element is <{tree.root.name}> instead of <TEI>."
            )
        for number, document in enumerate(find_documents(tree.root), 1):
            own_id = document.get("n") or document.get("xml:id") or f"{file.stem}-{number}"
            id = file.stem if document is tree.root else own_id
            try:
                records.append(_read_document(tree, document, id, file))
            except LabelError as error:
                raise file.error(str(error), tree.source.count(b"\n", 0, error.start) + 1) from None
    if not records:
        raise file.error("the TEI document has no <text>.")
    records[0].source |= {"tei": tree.source, "encoding": encoding}
    yield from records
