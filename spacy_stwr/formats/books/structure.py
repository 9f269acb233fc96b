"""What the readers of EPUB and DOCX share: a flow of text with headings and notes."""

from dataclasses import dataclass, field

from spacy_stwr.formats.books.flow import PARAGRAPH, Flow
from spacy_stwr.formats.books.headings import NOTES_KIND, Heading, find_headings, to_sections
from spacy_stwr.formats.xml_parsing import Element, text_of
from spacy_stwr.schema import Extent, Record, Section

_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"


@dataclass
class Book:
    """A book that is being read. All positions are those of `flow`.

    `headings` are the paragraphs that are marked as such, each with its rank. `contents` are the
    entries of a table of contents, which go before them.
    """

    flow: Flow = field(default_factory=Flow)
    headings: list[tuple[Extent, int]] = field(default_factory=list)
    contents: list[Heading] = field(default_factory=list)
    meta: dict[str, str] = field(default_factory=dict)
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
        meta = {"title": "".join(titles[:1]), "author": "; ".join(authors)}
        self.meta = {key: value for key, value in meta.items() if value}

    def to_record(self, id: str) -> Record:
        layout = self.flow.lay_out()
        text, last = layout.text, self.flow.position
        notes = None if self.notes_start is None else layout.extent(self.notes_start, last)
        end = notes[0] if notes else len(text)
        listed = [
            Heading(rest[0], entry.rank, entry.title)
            for entry in self.contents
            if (rest := layout.extent(entry.start_char, last))
        ]
        marked = [
            Heading(found[0], rank, text[found[0] : found[1]])
            for extent, rank in self.headings
            if (found := layout.extent(*extent))
        ]
        # A single entry or heading is the book's title more often than its only chapter.
        candidates = [listed, marked, find_headings(text[:end])]
        headings = max(candidates, key=lambda found: min(len(found), 2))
        headings = sorted((h for h in headings if h.start_char < end), key=lambda h: h.start_char)
        sections = to_sections(headings, text, end) + (
            [Section(*notes, NOTES_KIND)] if notes else []
        )
        return Record(id, text, meta=self.meta, sections=sections)
