"""EPUB 2 and 3: the pages in reading order, with the chapters of the table of contents."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from spacy_stwr.formats.books.archives import Archive, resolve
from spacy_stwr.formats.books.html.pages import Pages, Target
from spacy_stwr.formats.books.html.roles import meanings
from spacy_stwr.formats.books.structure import Book
from spacy_stwr.formats.folders import EPUB_CONTAINER
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.xml_parsing import Element, parse_xhtml, text_of
from spacy_stwr.schema import Record

_ENCRYPTION = "META-INF/encryption.xml"


def _parse_page(archive: Archive, part: str) -> Element:
    return parse_xhtml(archive.read(part), archive.file, part=part)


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
        if "toc" in meanings(nav) or "toc" in nav.get("class", "").split()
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
        raise archive.file.error("the book is encrypted (DRM). Use a copy without copy protection.")


def _read_spine(package: Element, base: str, file: InputFile) -> tuple[dict[str, bool], list[str]]:
    """The pages in order, each with its `linear` flag, and the tables of contents."""
    items = {item.get("id"): item for item in package.iter("{*}item")}
    parts = {id: resolve(base, item.get("href", "")) for id, item in items.items()}
    tables = [id for id in items if "nav" in items[id].get("properties", "").split()]
    tables += [id for id in items if "dtbncx" in items[id].get("media-type", "")]
    spine: dict[str, bool] = {}
    for reference in package.iter("{*}itemref"):
        id, is_linear = reference.get("idref"), reference.get("linear") != "no"
        if id not in items:
            raise file.error(f"the EPUB file is damaged: {base} does not list the page {id!r}.")
        if not re.search("image|dtbncx", items[id].get("media-type", "")):
            spine.setdefault(parts[id], is_linear)
    return spine, [parts[id] for id in tables]


def read_epub(file: InputFile) -> Iterator[Record]:
    archive, book = Archive(file, "an EPUB"), Book(file)
    rootfile = archive.parse(EPUB_CONTAINER).find(".//{*}rootfile[@full-path]")
    if rootfile is None:
        raise file.error(
            f"the EPUB file is damaged: {EPUB_CONTAINER} does not name a package file."
        )
    package = archive.parse(base := rootfile.get("full-path", ""))
    book.read_meta(package)
    spine, tables = _read_spine(package, base, file)
    _check_unlocked(archive, list(spine))

    pages = Pages(book)
    for part, is_linear in spine.items():
        if not is_linear and part not in archive:
            file.warn(f"{part} is missing, so any notes that it contained are left out.")
            continue
        root = _parse_page(archive, part)
        if part in tables and root.find(".//{*}p") is None:
            continue
        if is_linear:
            pages.read_page(root, part)
        else:
            pages.notes.append(root)
    # In some books, the page of notes is not in the spine and is only reached by links.
    for part in dict.fromkeys(resolve(*link) for link in pages.links):
        if part not in spine and part in archive and part.endswith("html"):
            pages.notes.append(_parse_page(archive, part))
    pages.read_notes()
    for target, depth, title in _contents(archive, tables[0]) if tables else ():
        if target in pages.positions:
            book.contents.append((pages.positions[target], depth, title))
    yield book.to_record()
