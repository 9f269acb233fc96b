"""A web page: its main content, without the site around it."""

import re
from collections.abc import Iterator

from lxml import etree

from spacy_stwr.formats.books.html.pages import Pages
from spacy_stwr.formats.books.structure import Book
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.xml_parsing import Element, text_of
from spacy_stwr.schema import Record

# A browser reads on after these, and libxml2 does not.
_END_TAGS = re.compile(r"</(?:body|html)\s*>", re.I)
_WIKI_TEXT = ".//*[@id='mw-content-text']"
_META_NAMES = {"dc.title": "title", "dc.creator": "author", "author": "author"}
_META_IDS = {"firstHeading": "title", "ws-title": "title", "ws-author": "author"}


def _parse(file: InputFile) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", collect_ids=False)
    root = etree.fromstring(_END_TAGS.sub("", file.decode()).encode(), parser)
    # Past one of its limits, libxml2 returns what it has read so far.
    for error in parser.error_log:
        if error.level_name == "FATAL" or error.type_name == "ERR_NO_MEMORY":
            raise file.error(
                "the HTML is nested too deeply, or has too much text between two tags. "
                "Save its text as plain text.",
                error.line,
            )
    return etree.Element("html") if root is None else root


def _read_meta(root: Element) -> dict[str, str]:
    found = [("title", text_of(root.find("head/title")))]
    for element in root.iterfind(".//meta[@name]"):
        if key := _META_NAMES.get(element.get("name", "").lower()):
            found.append((key, " ".join(element.get("content", "").split())))
    found += [(key, text_of(root.find(f".//*[@id='{id}']"))) for id, key in _META_IDS.items()]
    return {key: value for key, value in found if value}


def read_html(file: InputFile) -> Iterator[Record]:
    root, book = _parse(file), Book(file)
    book.meta = _read_meta(root)
    parts = root.findall(_WIKI_TEXT)
    if not parts and (parts := root.findall(".//main")[:1]):
        for script in root.iter("script", "style"):
            script.text = None
        book.left_out["all that is outside <main>"] = len(text_of(root)) - len(text_of(parts[0]))
    pages = Pages(book)
    for part in parts or [root]:
        pages.read_page(part)
    pages.read_notes()
    yield book.to_record()
