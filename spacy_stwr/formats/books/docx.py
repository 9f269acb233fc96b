"""Word's DOCX: the text as it reads with all changes accepted, its headings, and its notes."""

import re
from collections.abc import Iterator

from spacy_stwr.formats.books.archives import Archive, resolve
from spacy_stwr.formats.books.flow import ASIDE, PARAGRAPH, VERSE
from spacy_stwr.formats.books.structure import Book
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.xml_parsing import Element, local_name
from spacy_stwr.schema import Record

_CHARACTERS = {
    **dict.fromkeys(["br", "cr"], VERSE),
    **dict.fromkeys(["tab", "ptab"], " "),
    **dict.fromkeys(["footnoteReference", "endnoteReference"], ASIDE),
    "noBreakHyphen": "-",
}
# Deleted text, properties, and the second copy of a drawing.
_NO_TEXT = {"del", "moveFrom", "pPr", "rPr", "Fallback"}
_HEADING_STYLE = re.compile(r"(?:heading|überschrift|berschrift) ?([1-9])", re.I)
_TITLE_STYLE = re.compile(r"(?:sub|unter)?(?:title|titel)", re.I)
_CONTENTS_STYLE = re.compile(r"(?:toc|verzeichnis) ?[1-9]", re.I)
_BODY_TEXT = 9


def _attribute(element: Element | None, name: str) -> str:
    """An attribute in either of Word's two namespaces, the transitional or the strict."""
    items = () if element is None else element.items()
    return next((str(value) for key, value in items if str(key).endswith(f"}}{name}")), "")


def _related(archive: Archive, part: str) -> dict[str, str]:
    """The parts that a part refers to, by the last word of the relation's type."""
    folder, slash, name = part.rpartition("/")
    path = f"{folder}{slash}_rels/{name}.rels"
    relations = archive.parse(path).iter("{*}Relationship") if path in archive else ()
    found = {
        r.get("Type", "").rpartition("/")[2]: resolve(part, r.get("Target", "")) for r in relations
    }
    return {kind: target for kind, target in found.items() if target in archive}


class _Document:
    def __init__(self, book: Book, styles: Element | None) -> None:
        self._book = book
        found = () if styles is None else styles.iter("{*}style")
        self._styles = {_attribute(style, "styleId"): style for style in found}
        # The style of the paragraph that is being read, if it is one of hidden text.
        self._hiding_style = ""

    def _style_name(self, id: str) -> str:
        style = self._styles.get(id)
        return id if style is None else _attribute(style.find("{*}name"), "val")

    def _hides(self, properties: Element | None, style: str) -> bool:
        """Whether a run's properties hide it, or else its style or the style's base."""
        for _ in range(len(self._styles) + 1):
            if properties is not None and (vanish := properties.find("{*}vanish")) is not None:
                return _attribute(vanish, "val") not in ("0", "false", "off")
            if (holder := self._styles.get(style)) is None:
                break
            properties = holder.find("{*}rPr")
            style = _attribute(holder.find("{*}basedOn"), "val")
        return False

    def _is_hidden(self, properties: Element | None) -> bool:
        own_style = "" if properties is None else _attribute(properties.find("{*}rStyle"), "val")
        return self._hides(properties, own_style) or self._hides(properties, self._hiding_style)

    def _leave_out(self, element: Element, kind: str) -> None:
        self._book.left_out[kind] += sum(len(t.text or "") for t in element.iter("{*}t"))

    def _rank(self, holder: Element | None, style: str) -> int:
        """The outline level of a paragraph, or else that of its style or the style's base."""
        for _ in range(len(self._styles) + 2):
            outline = None if holder is None else holder.find("{*}pPr/{*}outlineLvl")
            if (level := _attribute(outline, "val")).isdecimal():
                return int(level)
            if heading := _HEADING_STYLE.fullmatch(self._style_name(style)):
                return int(heading[1]) - 1
            if (holder := self._styles.get(style)) is None:
                break
            style = _attribute(holder.find("{*}basedOn"), "val")
        return _BODY_TEXT

    def _read_paragraph(self, paragraph: Element) -> None:
        flow = self._book.flow
        style = _attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
        if _CONTENTS_STYLE.fullmatch(name := self._style_name(style)):
            self._leave_out(paragraph, "the table of contents")
            return
        self._hiding_style = style if self._hides(None, style) else ""
        start = flow.position
        self.read(paragraph)
        if (rank := self._rank(paragraph, style)) < _BODY_TEXT:
            self._book.headings.append(((start, flow.position), rank))
        elif _TITLE_STYLE.fullmatch(name):
            self._book.titles.append((start, flow.position))
        # Word keeps a drop cap in a paragraph of its own.
        is_initial = _attribute(paragraph.find("{*}pPr/{*}framePr"), "dropCap") in (
            "drop",
            "margin",
        )
        if not is_initial and paragraph.find("{*}pPr/{*}rPr/{*}del") is None:
            flow.add(PARAGRAPH)

    def read(self, parent: Element) -> None:
        for element in parent:
            name = local_name(element)
            if name == "p":
                self._read_paragraph(element)
            elif name == "t":
                self._book.flow.add(element.text)
            elif name == "r" and self._is_hidden(element.find("{*}rPr")):
                self._leave_out(element, "hidden text")
            elif name == "txbxContent":
                # A text box would interrupt the sentence that it is anchored in.
                self._leave_out(element, "text boxes")
            elif name == "altChunk":
                self._book.file.warn(
                    "an embedded file is left out. To include its text, open the document in "
                    "Word and save it again."
                )
            elif name not in _NO_TEXT:
                self._book.flow.add(_CHARACTERS.get(name))
                self.read(element)


def read_docx(file: InputFile) -> Iterator[Record]:
    archive, book = Archive(file, "a DOCX"), Book(file)
    package = _related(archive, "")
    main = package.get("officeDocument", "word/document.xml")
    root, related = archive.parse(main), _related(archive, main)
    if local_name(root) != "document":
        raise file.error(
            "this is not a Word document. If it is a spreadsheet, save it as XLSX or CSV."
        )
    if "core-properties" in package:
        book.read_meta(archive.parse(package["core-properties"]))
    document = _Document(book, archive.parse(related["styles"]) if "styles" in related else None)
    document.read(root)
    for kind in ("footnotes", "endnotes"):
        if kind in related:
            book.start_note()
            document.read(archive.parse(related[kind]))
    yield book.to_record()
