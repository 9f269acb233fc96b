"""Separate a web page's article from the menus, teasers and comments around it.

Trafilatura finds the article, but it drops short paragraphs and may take only one chapter of a
story. So its result is only used to select blocks of the page, which are then read in full.
"""

import re
import warnings
from dataclasses import dataclass
from typing import Any

from spacy_stwr.formats.books.html.pages import BREAKS
from spacy_stwr.formats.books.html.roles import HEADING_RANKS, Role, role_of
from spacy_stwr.formats.xml_parsing import Element

# A page belongs to a website if its menus have this many links. One with more letters is a book.
_MIN_MENU_LINKS, _MAX_LETTERS = 5, 100_000
# A match of this many letters with the article is not a coincidence.
_LONG = 60
_NO_LETTERS = re.compile(r"[\W_]+")
_DECLARES_ARTICLE = (
    "//meta[@property='og:type'][@content='article'] | //*[contains(@itemtype, 'Article')]"
    " | //script[@type='application/ld+json'][contains(., 'Article')] | //article"
)
_SUMMARIES = "//title/text() | //meta[@property='og:title' or @property='og:description']/@content"


def _letters(text: str) -> str:
    return _NO_LETTERS.sub("", text).casefold()


@dataclass
class _Block:
    """An element such as a paragraph, with its runs of text but not those of the blocks in it."""

    element: Element
    # The element that holds each run, and whether that is its "text" or its "tail".
    places: list[tuple[Element, str]]
    runs: list[str]
    # The runs inside links to other pages. Links to a chapter or a note do not count.
    linked: list[str]

    @property
    def length(self) -> int:
        return sum(map(len, self.runs))

    @property
    def is_menu(self) -> bool:
        return sum(map(len, self.linked)) > 0.7 * self.length

    @property
    def path(self) -> tuple[Any, ...]:
        """What the paragraphs of one text have in common, even in different chapters."""
        return self.element.tag, *((e.tag, e.get("class")) for e in self.element.iterancestors())

    def is_in(self, article: str) -> bool:
        return sum(len(run) for run in self.runs if run[:_LONG] in article) > self.length / 2


def _find_blocks(root: Element) -> list[_Block]:
    """The blocks that have text, in the page's order."""
    blocks: dict[Element, _Block] = {}

    def add(block: Element, holder: Element, side: str, is_link: bool) -> None:
        if (text := getattr(holder, side)) and text.strip(" \t\r\n"):
            found = blocks.setdefault(block, _Block(block, [], [], []))
            found.places.append((holder, side))
            found.runs.append(_letters(text))
            found.linked += found.runs[-1:] * is_link

    def visit(element: Element, block: Element, is_link: bool) -> None:
        if role_of(element) not in (Role.BOILERPLATE, Role.HIDDEN, Role.NOTE):
            block = element if element.tag in BREAKS else block
            is_link |= element.tag == "a" and "#" not in element.get("href", "#")
            add(block, element, "text", is_link)
            for child in element:
                visit(child, block, is_link)
                add(block, child, "tail", is_link)

    visit(root, root, False)
    return list(blocks.values())


def _extract(root: Element) -> str:
    """The letters of the article, and of its headline and lead."""
    # It warns that it has no SOCKS proxy for its downloads, which we never use.
    with warnings.catch_warnings(action="ignore"):
        from trafilatura import extract

    summaries: Any = root.xpath(_SUMMARIES)
    return _letters(" ".join([*summaries, extract(root, include_comments=False) or ""]))


def _choose(blocks: list[_Block], article: str, *, is_declared: bool) -> list[_Block]:
    """The blocks of the article. The list is empty if no paragraph is long enough to locate it."""
    found = [block.is_in(article) and not block.is_menu for block in blocks]
    paths = {b.path for b, is_in in zip(blocks, found, strict=True) if is_in and b.length >= _LONG}
    sure = {n for n, block in enumerate(blocks) if block.path in paths and not block.is_menu}
    if not sure:
        return []
    for n, block in reversed(list(enumerate(blocks))):
        if block.element.tag in HEADING_RANKS and n + 1 in sure and not block.is_menu:
            sure.add(n)
    first, last = min(sure), max(sure)
    headlines = [b for b in blocks[:first] if b.element.tag == "h1" and b.is_in(article)]
    while first > 0 and found[first - 1]:
        first -= 1
    while last + 1 < len(blocks) and found[last + 1]:
        last += 1
    # Only a page that calls itself an article is expected to have boxes between its paragraphs.
    return headlines[-1:] + [
        block
        for n, block in enumerate(blocks[first : last + 1], first)
        if n in sure or found[n] or not (is_declared or block.is_menu)
    ]


def keep_article(root: Element) -> int:
    """Remove all text except the article, and return the number of characters removed.

    A book is left unchanged, and so is a page in which no article is found.
    """
    blocks = _find_blocks(root)
    is_site = sum(len(block.linked) for block in blocks if block.is_menu) >= _MIN_MENU_LINKS
    if not is_site or sum(block.length for block in blocks if not block.is_menu) > _MAX_LETTERS:
        return 0
    chosen = _choose(blocks, _extract(root), is_declared=bool(root.xpath(_DECLARES_ARTICLE)))
    if not chosen:
        return 0
    # An icon's name, such as "X", would be read as a drop cap.
    for icon in root.findall(".//a//img"):
        icon.attrib.clear()
    kept, removed = {block.element for block in chosen}, 0
    for block in blocks:
        for holder, side in block.places if block.element not in kept else ():
            removed += len(" ".join(getattr(holder, side).split()))
            setattr(holder, side, None)
    return removed
