"""Parse untrusted XML. Nothing outside the given bytes is ever loaded."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from html.entities import html5
from typing import Any

from lxml import etree

from spacy_stwr.formats.inputs import InputFile

Element = etree._Element

_ENTITY = re.compile(rb"&(\w+;)")
_CHUNK = 2**16
_NO_MEMORY = 2  # XML_ERR_NO_MEMORY


class _NothingOutside(etree.Resolver):
    def resolve(self, url: Any, public_id: Any, context: Any) -> Any:  # type: ignore[override]
        return self.resolve_string("", context, base_url=None)


def _make_parser(kind: Any, encoding: str | None) -> Any:
    """libxml2 refuses more than 256 levels, 10 MB of text between two tags, and entity bombs."""
    parser = kind(
        encoding=encoding, resolve_entities="internal", no_network=True, collect_ids=False
    )
    parser.resolvers.add(_NothingOutside())
    return parser


@contextmanager
def _explaining_errors(file: InputFile, part: str | None, encoding: str | None) -> Iterator[None]:
    try:
        yield
    except LookupError:
        raise file.error(
            f"unknown encoding {encoding!r}. Use a name such as utf-8 or cp1252."
        ) from None
    except etree.XMLSyntaxError as error:
        if error.code == _NO_MEMORY:  # type: ignore[attr-defined]
            raise MemoryError from None
        cause = error.msg.partition(", line ")[0].partition(", use XML_PARSE")[0]
        cause = cause.partition(", try XML_PARSE")[0].partition(", see xmlCtxt")[0].rstrip(". \n")
        if part:
            raise file.error(f"{part}, line {error.lineno}: invalid XML: {cause}.") from None
        raise file.error(f"invalid XML: {cause}.", error.lineno) from None


def parse_xml(data: bytes, file: InputFile, *, part: str | None = None) -> Element:
    """The root of a file, or of the named part of an archive."""
    with _explaining_errors(file, part, None):
        return etree.fromstring(data, _make_parser(etree.XMLParser, None))


def parse_xhtml(data: bytes, file: InputFile, *, part: str | None = None) -> Element:
    """As `parse_xml`. XHTML's named entities are declared in a DTD, which is never loaded."""

    def numbered(match: re.Match[bytes]) -> bytes:
        characters = html5.get(match[1].decode(), "")
        return b"".join(b"&#%d;" % ord(character) for character in characters) or match[0]

    return parse_xml(_ENTITY.sub(numbered, data), file, part=part)


def check_xml(data: bytes, file: InputFile, *, encoding: str | None = None) -> str:
    """Check XML as `parse_xml` does, but without a tree. Return the declared encoding."""
    with _explaining_errors(file, None, encoding):
        parser = _make_parser(etree.XMLPullParser, encoding)
        for start in range(0, len(data), _CHUNK):
            parser.feed(data[start : start + _CHUNK])
            for _, element in parser.read_events():
                element.clear(keep_tail=True)
        return parser.close().getroottree().docinfo.encoding or "utf-8"


def local_name(element: Element) -> str:
    """An element's name without its namespace; empty for a comment or processing instruction."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def text_of(element: Element | None) -> str:
    """All text in an element, on one line."""
    return "" if element is None else " ".join(str(element.xpath("string()")).split())
