"""The role of an HTML element, judged by its name, its `epub:type` and its classes.

Class names are not standardised. So a class counts only if publishers, Project Gutenberg, MediaWiki
or pandoc use it, and only if the element's content fits.
"""

import re
from enum import Enum

from spacy_stwr.formats.books.page_breaks import PAGE_NUMBER
from spacy_stwr.formats.xml_parsing import Element, local_name, text_of


class Role(Enum):
    """If a role's text is left out, the warning describes it with the role's value."""

    TEXT = "text"
    NOTE = "note"
    MARK = "a page number or a note marker"
    BOILERPLATE = "not part of the work"
    NAVIGATION = "tables of contents and navigation"
    HIDDEN = "hidden text"
    DRAWING = "text in drawings"


HEADING_RANKS = {f"h{rank}": rank for rank in range(1, 7)}

_BY_NAME = {
    **dict.fromkeys(["", "title", "script", "style", "template", "noscript"], Role.BOILERPLATE),
    # Fallback content for frames and media, and ruby annotations.
    **dict.fromkeys(
        ["iframe", "noframes", "noembed", "video", "audio", "canvas"], Role.BOILERPLATE
    ),
    **dict.fromkeys(["rp", "rt", "rtc"], Role.BOILERPLATE),
    **dict.fromkeys(["nav", "button", "select", "datalist", "textarea"], Role.NAVIGATION),
    "svg": Role.DRAWING,
}
_BOILERPLATE = {"pg-boilerplate", "ws-noexport", "textdaten", "mw-editsection", "printfooter"}
_PAGE_BREAKS = {"pagebreak", "pagenum", "pageno", "pagenumber", "zeilennummer", "linenum"}
_REFERENCES = {"noteref", "fnanchor", "footnote-ref", "footnoteref", "reference"}
_BACKLINKS = {"backlink", "footnote-back", "footnoteback"}
_NOTES = {"footnote", "endnote", "rearnote", "footnotes", "endnotes", "rearnotes"}
_NOTE_MARKER = re.compile(r"\W*+(?:(?:[^\W\d]{1,3}\.? ?)?\d+[a-z]?|\w|[ivx]+|[IVX]+)?\W*")
_HIDDEN = re.compile(r"display\s*:\s*none", re.I)
_FOLDED = "until-found"
_WHITE_SPACE = re.compile(r"white-space\s*:\s*(?:(pre|break-spaces)|normal|nowrap)", re.I)
_PAGE_LABEL = re.compile(r"\s*(?:[\[{][^\]}]{0,20}[\]}]|\Z)")


def meanings(element: Element) -> set[str]:
    """The values of `epub:type` and `role`."""
    names = ("{http://www.idpf.org/2007/ops}type", "epub:type", "role")
    values = " ".join(str(value) for name, value in element.items() if name in names).split()
    return {value.removeprefix("doc-") for value in values}


def _labels(element: Element) -> set[str]:
    return meanings(element) | set(element.get("class", "").lower().split())


def _is_mark(element: Element, labels: set[str]) -> bool:
    if "mw-cite-backlink" in labels:
        return True
    if local_name(element) in HEADING_RANKS:
        return False
    if labels & _PAGE_BREAKS:
        text = text_of(element)
        return bool(PAGE_NUMBER.fullmatch(text) or _PAGE_LABEL.fullmatch(text))
    if labels & _BACKLINKS and len(text_of(element).split()) <= 3:
        return True
    return bool(labels & (_REFERENCES | _NOTES) and _NOTE_MARKER.fullmatch(text_of(element)))


def _is_menu(element: Element) -> bool:
    """Whether it is mostly links, or a table or list with links."""
    links = [a for a in element.iterfind(".//{*}a[@href]") if not _labels(a) & _REFERENCES]
    linked = sum(len(text_of(link)) for link in links)
    is_list = local_name(element) in ("table", "ol", "ul")
    return bool(links) and (is_list or linked >= len(text_of(element)) / 2)


def role_of(element: Element) -> Role:
    name = local_name(element)
    if name == "dialog" and element.get("open") is None:
        return Role.HIDDEN
    if name in _BY_NAME or not element.keys():
        return _BY_NAME.get(name, Role.TEXT)
    labels = _labels(element)
    if labels & _BOILERPLATE or element.get("id") in _BOILERPLATE:
        return Role.BOILERPLATE
    if _is_mark(element, labels):
        return Role.MARK
    if labels & _NOTES or (name == "ol" and "references" in labels):
        return Role.NOTE
    if meanings(element) & {"toc", "navigation"} or "noprint" in labels:
        return Role.NAVIGATION
    if labels & {"toc", "nav"} and name not in HEADING_RANKS and _is_menu(element):
        return Role.NAVIGATION
    # hidden="until-found" marks a collapsed part of the text, which is read.
    is_shown = element.get("hidden", _FOLDED).lower() == _FOLDED
    is_hidden = not is_shown or _HIDDEN.search(element.get("style", ""))
    return Role.HIDDEN if is_hidden else Role.TEXT


def keeps_lines(element: Element, *, inherited: bool) -> bool:
    """Whether a browser shows the line breaks in an element's text."""
    if style := _WHITE_SPACE.search(element.get("style", "")):
        return bool(style[1])
    return inherited or local_name(element) in ("pre", "xmp", "listing", "plaintext")


def own_text(element: Element) -> str:
    """The text before an element's first child. A page break that holds words loses its number."""
    text = element.text or ""
    if not (text and element.keys() and _labels(element) & _PAGE_BREAKS):
        return text
    if not text.isspace() and (bracketed := _PAGE_LABEL.match(text)):
        return text[bracketed.end() :]
    label = element.get("title") or element.get("aria-label") or ""
    return text.removeprefix(label) if label.isdecimal() else text
