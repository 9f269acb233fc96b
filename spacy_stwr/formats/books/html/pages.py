"""Read the elements of HTML pages into a Book."""

import re

from spacy_stwr.formats.books.flow import ASIDE, PARAGRAPH, VERSE
from spacy_stwr.formats.books.html.roles import HEADING_RANKS, Role, keeps_lines, own_text, role_of
from spacy_stwr.formats.books.structure import Book
from spacy_stwr.formats.xml_parsing import Element, local_name, text_of
from spacy_stwr.german.blank_lines import BLANK_LINES, LINE_END

_BLOCKS = (
    "address article aside blockquote body caption center details dialog div dl fieldset "
    "figcaption figure footer form header hgroup hr legend listing main menu ol p plaintext pre "
    "section summary table ul xmp"
)
BREAKS = (
    dict.fromkeys([*_BLOCKS.split(), *HEADING_RANKS], PARAGRAPH)
    | dict.fromkeys(["br", "li", "dt", "dd", "tr"], VERSE)
    | dict.fromkeys(["td", "th"], " ")
)
_OPENING = "»«›‹„“‚‘\"'"
_INITIAL = re.compile(rf"(?:(?:Initiale?|Buchstabe):? )?([{_OPENING}]{{0,2}}[^\W\d_])")
_FIRST_LETTERS = re.compile(rf"[{_OPENING}]*(\w?)(\w?)")

# A part of an archive, and an id in it or "".
Target = tuple[str, str]


class Pages:
    """Reads pages one after the other, and then, with `read_notes`, the notes that they held.

    `positions` maps each id to its offset in the Flow, and `links` lists the targets of note
    markers.
    """

    def __init__(self, book: Book) -> None:
        self.book = book
        self.positions: dict[Target, int] = {}
        self.links: list[tuple[str, str]] = []
        self.notes: list[Element] = []
        self._part = ""
        self._is_in_notes = False
        self._initial = ""
        self._keeps_lines = False
        self._follows_break = False

    def read_page(self, root: Element, part: str = "") -> None:
        self._part = part
        self.positions[part, ""] = self.book.flow.position
        self._read(root)

    def read_notes(self) -> None:
        self._part, self._is_in_notes = "", True
        for note in self.notes:
            self.book.start_note()
            self._read_content(note)

    def _add(self, text: str | None) -> None:
        if not text:
            return
        if self._initial and not text.isspace():
            # An image is not a drop cap if the text already begins with its letter, or with a whole
            # word.
            first, second = _FIRST_LETTERS.findall(text.lstrip()[:5])[0]
            is_whole = first.isupper() and second.islower() and not text[0].isspace()
            is_repeated = first.isupper() and first == self._initial[-1]
            text, self._initial = ("" if is_whole or is_repeated else self._initial) + text, ""
        self._follows_break &= text.isspace()
        if self._keeps_lines:
            text = re.sub(LINE_END, VERSE, BLANK_LINES.sub(2 * PARAGRAPH, text))
        self.book.flow.add(text)

    def _read(self, element: Element) -> Role:
        role, flow = role_of(element), self.book.flow
        if role is Role.TEXT:
            self._read_content(element)
        elif role is Role.NOTE and self._is_in_notes:
            flow.add(PARAGRAPH)
            self._read_content(element)
            flow.add(PARAGRAPH)
        elif role in (Role.NOTE, Role.MARK):
            if role is Role.NOTE:
                self.notes.append(element)
            else:
                self.links += [(self._part, a.get("href", "")) for a in element.iter("{*}a")]
            for inner in element.iter("{*}*"):
                self._place(inner)
            flow.add(ASIDE)
        elif role is not Role.BOILERPLATE:
            self.book.left_out[role.value] += len(text_of(element))
        return role

    def _place(self, element: Element) -> None:
        if anchor := element.get("id") or element.get("name"):
            self.positions[self._part, anchor] = self.book.flow.position

    def _read_content(self, element: Element) -> None:
        flow, name = self.book.flow, local_name(element)
        mark = PARAGRAPH if name == "br" and self._follows_break else BREAKS.get(name)
        self._follows_break |= name == "br"
        flow.add(mark)
        start = flow.position
        self._place(element)
        if name == "img" and (initial := _INITIAL.fullmatch(element.get("alt", "").strip())):
            self._initial += initial[1]
        outer = self._keeps_lines
        self._keeps_lines = keeps_lines(element, inherited=outer)
        self._add(own_text(element))
        for child in element:
            is_first = flow.position == start
            # A note may begin with its number and a full stop.
            is_label = self._read(child) is Role.MARK and is_first and self._is_in_notes
            self._add((child.tail or "").removeprefix(". ") if is_label else child.tail)
        self._keeps_lines = outer
        if name in HEADING_RANKS:
            self.book.headings.append(((start, flow.position), HEADING_RANKS[name]))
        elif name == "q":
            self.book.quotations.append((start, flow.position))
        flow.add(mark)
