"""EPUB 2 and 3: the pages in reading order, with the chapters of the table of contents."""

import re
from collections.abc import Iterator
from html.entities import html5
from urllib.parse import unquote

from spacy_stwr.formats.books.archives import Archive, resolve
from spacy_stwr.formats.books.flow import ASIDE, PARAGRAPH, VERSE
from spacy_stwr.formats.books.headings import Heading
from spacy_stwr.formats.books.structure import Book
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.xml_parsing import Element, local_name, parse_xml, text_of
from spacy_stwr.schema import Record

_BLOCKS = "p div section article aside blockquote pre hr ul ol dl table figure figcaption body"
_MARKS = (
    dict.fromkeys([*_BLOCKS.split(), *(f"h{rank}" for rank in range(1, 7))], PARAGRAPH)
    | dict.fromkeys(["br", "li", "dt", "dd", "tr"], VERSE)
    | dict.fromkeys(["td", "th"], " ")
)
# Names of elements, values of epub:type and role, and the classes that Project Gutenberg uses.
_LEFT_OUT = {"head", "script", "style", "svg", "nav", "toc", "pg-boilerplate", "backlink"}
_REFERENCES = {"pagebreak", "pagenum", "noteref", "fnanchor"}
_NOTES = {"footnote", "endnote", "rearnote"}
_ENTITY = re.compile(rb"&(\w+;)")
_ENCRYPTION = "META-INF/encryption.xml"

# A part of the archive, and an id in it or "".
Target = tuple[str, str]


def _parse_page(archive: Archive, part: str) -> Element:
    """Parse XHTML. Its named entities are declared in a DTD, which is never loaded."""

    def numbered(match: re.Match[bytes]) -> bytes:
        characters = html5.get(match[1].decode(), "")
        return b"".join(b"&#%d;" % ord(character) for character in characters) or match[0]

    return parse_xml(_ENTITY.sub(numbered, archive.read(part)), archive.file, part=part)


def _roles(element: Element) -> set[str]:
    names = ("{http://www.idpf.org/2007/ops}type", "role", "class")
    values = " ".join(element.get(name) or "" for name in names).split()
    return {local_name(element), *(value.removeprefix("doc-") for value in values)}


class _Pages:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.positions: dict[Target, int] = {}
        self.notes: list[Element] = []

    def read(self, element: Element, part: str) -> None:
        flow, name, roles = self.book.flow, local_name(element), _roles(element)
        if roles & (_NOTES | _REFERENCES):
            self.notes += [element] if roles & _NOTES else []
            self.positions[part, element.get("id") or "#"] = flow.position
            flow.add(ASIDE)
        elif name and not roles & _LEFT_OUT:
            self.read_content(element, part)

    def read_content(self, element: Element, part: str) -> None:
        flow, name = self.book.flow, local_name(element)
        flow.add(_MARKS.get(name))
        start = flow.position
        if anchor := element.get("id") or element.get("name"):
            self.positions[part, anchor] = start
        flow.add(element.text)
        for child in element:
            self.read(child, part)
            flow.add(child.tail)
        if re.fullmatch("h[1-6]", name):
            self.book.headings.append(((start, flow.position), int(name[1])))
        flow.add(_MARKS.get(name))


def _contents(archive: Archive, part: str) -> Iterator[tuple[Target, int, str]]:
    """Each entry's target, depth and title, from an NCX file or a navigation page."""
    root = _parse_page(archive, part)
    entries = [
        (content.get("src"), point, "{*}navPoint", point.find("{*}navLabel"))
        for point in root.iter("{*}navPoint")
        for content in point.findall("{*}content")
    ] + [
        (link.get("href"), link, "{*}li", link)
        for nav in root.iter("{*}nav")
        if "toc" in _roles(nav)
        for link in nav.iter("{*}a")
    ]
    for href, entry, ancestor, label in entries:
        if href:
            target = (resolve(part, href), unquote(href.partition("#")[2]))
            yield target, len(list(entry.iterancestors(ancestor))), text_of(label)


def _check_unlocked(archive: Archive, pages: list[str]) -> None:
    references = (
        archive.parse(_ENCRYPTION).iter("{*}CipherReference") if _ENCRYPTION in archive else ()
    )
    if any(resolve("", reference.get("URI", "")) in pages for reference in references):
        raise archive.file.error("the book is encrypted (DRM). Use a copy without it.")


def read_epub(file: InputFile) -> Iterator[Record]:
    archive, book = Archive(file, "an EPUB"), Book()
    rootfile = archive.parse("META-INF/container.xml").find(".//{*}rootfile[@full-path]")
    if rootfile is None:
        raise file.error("a damaged EPUB file: META-INF/container.xml names no package.")
    package = archive.parse(base := rootfile.get("full-path", ""))
    book.read_meta(package)
    items = {item.get("id"): item for item in package.iter("{*}item")}
    parts = {id: resolve(base, item.get("href", "")) for id, item in items.items()}
    tables = [id for id in items if "nav" in items[id].get("properties", "").split()]
    tables += [id for id in items if "dtbncx" in items[id].get("media-type", "")]
    spine = [ref.get("idref") for ref in package.iter("{*}itemref") if ref.get("linear") != "no"]
    if missing := [id for id in spine if id not in items]:
        raise file.error(f"a damaged EPUB file: {base} does not list the page {missing[0]!r}.")
    spine = [
        id for id in spine if id not in tables and "image" not in items[id].get("media-type", "")
    ]
    _check_unlocked(archive, [parts[id] for id in spine])

    pages = _Pages(book)
    for part in (parts[id] for id in spine):
        pages.positions[part, ""] = book.flow.position
        pages.read(_parse_page(archive, part), part)
    for note in pages.notes:
        book.start_note()
        pages.read_content(note, "")
    for target, depth, title in _contents(archive, parts[tables[0]]) if tables else ():
        if target in pages.positions:
            book.contents.append(Heading(pages.positions[target], depth, title))
    yield book.to_record(file.stem)
