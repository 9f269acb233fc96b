"""TEI input: the body's text, its sections, the header's metadata, and any stretches."""

import codecs
from collections.abc import Iterator
from xml.parsers.expat import ExpatError

from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.tei.body import Body, find_documents
from spacy_stwr.formats.tei.corpus_markup import read_corpus_markup
from spacy_stwr.formats.tei.markup import read_markup, read_provenance
from spacy_stwr.formats.tei.tree import Node, Tree
from spacy_stwr.formats.xml_parsing import parse_xml
from spacy_stwr.schema import Record, in_text_order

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
    root = parse_xml(data, file, encoding="utf-8" if encoding else None)
    declared = root.getroottree().docinfo.encoding or "utf-8"
    encoding = _BY_FIRST_BYTES.get(file.data[:2]) or encoding or declared
    try:
        return Tree(file.data.decode(encoding).encode()), encoding
    except (LookupError, UnicodeError, ExpatError) as error:
        raise file.error(f"bad XML: {error}.") from None


def _text(node: Node) -> str:
    # Parts of a name often stand side by side: <forename>A</forename><surname>B</surname>.
    parts = (" " if n.name in ("forename", "surname") else n.text for n in node.walk())
    return " ".join("".join(parts).split())


def _find(node: Node, *path: str) -> list[Node]:
    nodes = [node]
    for name in path:
        nodes = [child for parent in nodes for child in parent.elements(name)]
    return nodes


def _read_meta(document: Node) -> dict[str, str]:
    statement = ("teiHeader", "fileDesc", "titleStmt")
    titles = sorted(_find(document, *statement, "title"), key=lambda t: t.get("type") != "main")
    authors = _find(document, *statement, "author")
    # TextGrid names the author only in the description of the source.
    sources = _find(document, "teiHeader", "fileDesc", "sourceDesc")
    authors = authors or [n for source in sources for n in source.walk() if n.name == "author"][:1]
    meta = {
        "title": _text(titles[0]) if titles else "",
        "author": "; ".join(filter(None, map(_text, authors))),
    }
    features = {f.get("name"): _text(f) for f in _find(document, "text", "fs", "f")}
    return {key: value for key, value in meta.items() if value} | features


def read_tei(file: InputFile) -> Iterator[Record]:
    """Yield one record for a <TEI>, and one for each member of a <teiCorpus>.

    The first record's `source` holds the whole file, for the writer.
    """
    tree, encoding = _parse(file)
    documents = list(find_documents(tree.root))
    if tree.root.name not in ("TEI", "TEI.2", "teiCorpus"):
        raise file.error(f"not TEI: the root element is <{tree.root.name}>, and not <TEI>.")
    if not documents:
        raise file.error("the TEI document has no <text>.")
    for number, document in enumerate(documents, 1):
        body, meta = Body(document), _read_meta(document)
        if not body.element.elements("body", "group"):
            raise file.error("the TEI document has no <body>.")
        stretches = read_markup(body) or read_corpus_markup(body, file, tree.source)
        own_id = document.get("n") or document.get("xml:id") or f"{file.stem}-{number}"
        yield Record(
            id=file.stem if document is tree.root else own_id,
            text=body.text,
            stretches=in_text_order(stretches) if stretches or body.is_corpus else None,
            meta=meta,
            sections=body.sections(),
            provenance=read_provenance(body),
            source={"tei": tree.source, "encoding": encoding} if number == 1 else {},
        )
