"""Parse a web page as a browser does, into the kind of tree that the pages of an EPUB have."""

import re
from contextlib import suppress
from html import unescape
from typing import Any

from lxml import etree, html
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from spacy_stwr.errors import InputError
from spacy_stwr.formats.inputs import InputFile, is_garbled
from spacy_stwr.formats.xml_parsing import Element, parse_xhtml

UNKNOWN = "\ufffd"
# Beyond the first depth, end tags are assumed to be missing. Beyond the second, it is an error.
_USUAL_DEPTH, _MAX_DEPTH = 100, 256
_NAME = re.compile(r"[a-zA-Z][\w:.-]*", re.ASCII)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# The standard reads ISO-8859-1 as Windows-1252, which has „ and “ here. The parser does not.
_CONTROL = re.compile("[\x80-\x9f]")
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.S)
_WHITE_SPACE = re.compile(r"white-space\s*:\s*[\w-]+", re.I)


def _parse(file: InputFile) -> LexborHTMLParser:
    """Where a page's bytes do not fit what it declares, they are decoded like any other text."""
    if file.options.encoding:
        return LexborHTMLParser(file.decode())
    page = LexborHTMLParser(file.data, encoding=True)
    text = page.html or ""
    if UNKNOWN in text or is_garbled(text):
        try:
            return LexborHTMLParser(file.decode())
        except InputError:
            if not page.css_first("meta[charset], meta[content*=charset i]"):
                raise
    return page


def _apply_white_space(page: LexborHTMLParser) -> None:
    """Copy what the page's style sheets say about line breaks to the elements themselves."""
    sheets = _CSS_COMMENT.sub("", " ".join(style.text() for style in page.css("style")))
    # Of several values in an attribute the first counts, so the last rule goes first.
    for rule in reversed(sheets.split("}")):
        selector, _, declarations = rule.rpartition("{")
        if found := _WHITE_SPACE.search(declarations):
            # The parser knows no selector that depends on a screen, such as @media or ::before.
            with suppress(SelectolaxError):
                for node in page.css(selector):
                    node.attrs["style"] = f"{node.attrs.get('style') or ''};{found[0]}"


def _clean_text(text: str | None) -> str:
    text = _CONTROL.sub(lambda found: unescape(f"&#{ord(found[0])};"), text or "")
    return _NOT_IN_XML.sub(" ", text)


def _attributes(node: LexborNode) -> dict[str, str]:
    named = (item for item in node.attributes.items() if _NAME.fullmatch(item[0]))
    return {name: _clean_text(value) for name, value in named}


def _to_tree(page: LexborHTMLParser, file: InputFile) -> Element:
    builder: Any = etree.TreeBuilder(parser=html.HTMLParser())
    opened: list[tuple[LexborNode, str]] = []
    waiting = [(page.root, False)]
    while waiting:
        node, is_end = waiting.pop()
        if node is None:
            continue
        if is_end:
            if opened[-1][0] is node:
                builder.end(opened.pop()[1])
            continue
        waiting.append((node.next, False))
        if node.is_text_node:
            builder.data(_clean_text(node.text_content))
        elif node.is_element_node:
            name = node.tag if node.tag and _NAME.fullmatch(node.tag) else "span"
            # A page that never closes its <font> or <div> gets a level deeper with each line.
            if any(name == outer for _, outer in opened[_USUAL_DEPTH:]):
                while builder.end(opened.pop()[1]).tag != name:
                    pass
            if len(opened) > _MAX_DEPTH:
                raise file.error(
                    "the HTML is nested too deeply. Save the page as plain text instead."
                )
            builder.start(name, _attributes(node))
            opened.append((node, name))
            waiting += [(node, True), (node.first_child, False)]
    return builder.close()


def parse_page(file: InputFile) -> Element:
    """The root of a web page. XHTML is read as XML, unless it is not well-formed."""
    is_xhtml = file.name.lower().endswith(".xhtml") or b"<?xml" in file.data[:8]
    if is_xhtml and not file.options.encoding:
        with suppress(InputError):
            root = parse_xhtml(file.data, file)
            for element in root.iter("{*}*"):
                element.tag = etree.QName(element).localname
            # As HTML, it has no CDATA sections, and an end tag for each <title/> or <script/>.
            markup = etree.tostring(root, method="html", encoding="unicode")
            file = InputFile(file.name, markup.encode("utf-8-sig"), file.options)
    page = _parse(file)
    _apply_white_space(page)
    return _to_tree(page, file)
