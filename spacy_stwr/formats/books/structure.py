"""What the readers of EPUB, HTML, DOCX and PDF share: a flow of text with headings and notes."""

from collections import Counter
from dataclasses import dataclass, field

from spacy_stwr.formats.books.flow import PARAGRAPH, Flow, Layout
from spacy_stwr.formats.books.gutenberg import find_books, join_meta
from spacy_stwr.formats.books.headings import NOTES_KIND, Heading, find_headings, to_sections
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.xml_parsing import Element, text_of
from spacy_stwr.schema import Extent, Record, Section

_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"


@dataclass
class Book:
    """A book that is being read. All positions are those of `flow`.

    `headings` are the paragraphs that are marked as headings, each with its rank. `titles` are
    those that do not begin a section. `contents` has the position, depth and title of each entry in
    the table of contents, which takes precedence over the headings. `left_out` counts the skipped
    characters by kind.
    """

    file: InputFile
    flow: Flow = field(default_factory=Flow)
    headings: list[tuple[Extent, int]] = field(default_factory=list)
    titles: list[Extent] = field(default_factory=list)
    quotations: list[Extent] = field(default_factory=list)
    contents: list[tuple[int, int, str]] = field(default_factory=list)
    meta: dict[str, str] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)
    notes_start: int | None = None

    def start_note(self) -> None:
        """Begin a note. The notes come after all other text."""
        if self.notes_start is None:
            self.notes_start = self.flow.position
        self.flow.add(PARAGRAPH)

    def read_meta(self, root: Element) -> None:
        titles, authors = (
            list(filter(None, map(text_of, root.iter(_DUBLIN_CORE + name))))
            for name in ("title", "creator")
        )
        self.meta = {"title": "".join(titles[:1]), "author": "; ".join(authors)}

    def _listed(self, layout: Layout) -> list[Heading]:
        """The table of contents as headings. One is empty unless the text repeats its title."""
        headings = []
        for position, depth, title in self.contents:
            if rest := layout.extent(position, self.flow.position):
                line = layout.text[rest[0] : rest[0] + len(title) + 1].partition("\n")[0]
                length = len(line) if line.casefold() == title.casefold() else 0
                headings.append(Heading(rest[0], rest[0] + length, depth, title))
        return headings

    def _check_text(self, text: str) -> None:
        if not text.strip():
            kinds = ", ".join(kind for kind, count in self.left_out.items() if count)
            advice = "If its pages are images, run text recognition (OCR) on them first."
            detail = f"These parts are left out: {kinds}." if kinds else advice
            raise self.file.error(f"the book has no text. {detail}")
        self.file.warn_of_loss(len(text), self.left_out)

    def to_record(self) -> Record:
        last = self.flow.position
        notes_start = last if self.notes_start is None else self.notes_start
        books = find_books(self.flow.as_lines()[:notes_start], self.file)
        self.flow.keep([*((book.start, book.end) for book in books), (notes_start, last)])
        layout = self.flow.lay_out()
        text, notes = layout.text, layout.extent(notes_start, last)
        self._check_text(text)
        end = notes[0] if notes else len(text)
        marked = [
            Heading(*found, rank, text[found[0] : found[1]])
            for extent, rank in self.headings
            if (found := layout.extent(*extent))
        ]
        # A single entry or heading is the book's title more often than its only chapter.
        candidates = [self._listed(layout), marked, find_headings(text[:end])]
        headings = max(candidates, key=lambda found: min(len(found), 2))
        headings = sorted((h for h in headings if h.start_char < end), key=lambda h: h.start_char)
        sections = to_sections(headings, text, end) + (
            [Section(*notes, NOTES_KIND)] if notes else []
        )
        shown = [(h.start_char, h.end_char) for found in candidates for h in found]
        shown = [(start, end) for start, end in shown if start < end]
        titles = filter(None, (layout.extent(*title) for title in self.titles))
        source = layout.to_source(quotations=self.quotations)
        # The same heading may be found in several ways. The longest match is kept.
        if longest := dict(sorted([*shown, *titles])):
            source["headings"] = [[start, end] for start, end in longest.items()]
        meta = {key: value for key, value in self.meta.items() if value} | join_meta(books)
        return Record(self.file.stem, text, meta=meta, sections=sections, source=source)
