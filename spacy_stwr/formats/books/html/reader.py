"""A web page: its main content, without the site around it."""

from collections.abc import Iterator

from spacy_stwr.formats.books.html.article import keep_article
from spacy_stwr.formats.books.html.pages import Pages
from spacy_stwr.formats.books.html.parsing import UNKNOWN, parse_page
from spacy_stwr.formats.books.structure import Book
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.xml_parsing import Element, text_of
from spacy_stwr.schema import Record

_WIKI_TEXT = ".//*[@id='mw-content-text']"
_META_NAMES = {"dc.title": "title", "dc.creator": "author", "author": "author"}
_META_IDS = {"firstHeading": "title", "ws-title": "title", "ws-author": "author"}


def _read_meta(root: Element) -> dict[str, str]:
    found = [("title", text_of(root.find("head/title")))]
    for element in root.iterfind(".//meta[@name]"):
        if key := _META_NAMES.get(element.get("name", "").lower()):
            found.append((key, " ".join(element.get("content", "").split())))
    found += [(key, text_of(root.find(f".//*[@id='{id}']"))) for id, key in _META_IDS.items()]
    return {key: value for key, value in found if value}


def _find_content(root: Element, book: Book) -> list[Element]:
    """The elements to read. The text that this skips is counted in `book.left_out`."""
    if work := root.findall(_WIKI_TEXT):
        return work
    if removed := keep_article(root):
        book.left_out["everything around the article"] = removed
        return [root]
    if parts := [main for main in root.iter("main") if not list(main.iterancestors("main"))]:
        for script in root.iter("script", "style"):
            script.text = None
        inside = sum(len(text_of(part)) for part in parts)
        book.left_out["everything outside <main>"] = len(text_of(root)) - inside
    return parts or [root]


def read_html(file: InputFile) -> Iterator[Record]:
    root, book = parse_page(file), Book(file)
    book.meta = _read_meta(root)
    pages = Pages(book)
    for part in _find_content(root, book):
        pages.read_page(part)
    pages.read_notes()
    record = book.to_record()
    if (place := record.text.find(UNKNOWN)) >= 0:
        file.warn(
            f"some bytes are not valid in the page's encoding and are read as {UNKNOWN}. The "
            f"first comes after {record.text[:place][-20:]!r}. Correct them, or give the file's "
            "encoding with --encoding."
        )
    yield record
