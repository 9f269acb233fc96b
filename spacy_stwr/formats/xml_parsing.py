"""Parse XML that anyone may have written: nothing outside the given bytes is ever loaded."""

from typing import Any

from lxml import etree

from spacy_stwr.formats.inputs import InputFile

Element = etree._Element


class _NothingOutside(etree.Resolver):
    def resolve(self, url: Any, public_id: Any, context: Any) -> Any:  # type: ignore[override]
        return self.resolve_string("", context, base_url=None)


def parse_xml(
    data: bytes, file: InputFile, *, part: str | None = None, encoding: str | None = None
) -> Element:
    """The root of a file, or of the named part of an archive.

    libxml2 refuses more than 256 levels, 10 MB of text between two tags, and entity bombs.
    """
    try:
        parser = etree.XMLParser(
            encoding=encoding,
            resolve_entities="internal",  # type: ignore[arg-type]
            no_network=True,
            collect_ids=False,
        )
        parser.resolvers.add(_NothingOutside())
        return etree.fromstring(data, parser)
    except LookupError:
        raise file.error(f"unknown encoding {encoding!r}.") from None
    except etree.XMLSyntaxError as error:
        cause = error.msg.partition(", line ")[0].partition(", use XML_PARSE")[0]
        cause = cause.partition(", try XML_PARSE")[0].partition(", see xmlCtxt")[0].rstrip(". \n")
        if part:
            raise file.error(f"{part}, line {error.lineno}: bad XML: {cause}.") from None
        raise file.error(f"bad XML: {cause}.", error.lineno) from None


def local_name(element: Element) -> str:
    """An element's name without its namespace; empty for a comment or processing instruction."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def text_of(element: Element | None) -> str:
    """All text in an element, on one line."""
    return "" if element is None else " ".join(str(element.xpath("string()")).split())
