"""A small TEI document for texts that did not come as TEI."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from operator import itemgetter
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import numpy

from spacy_stwr.formats.paragraphs import whole_paragraphs
from spacy_stwr.formats.tei.provenance import CONVERTED, META
from spacy_stwr.formats.tei.writing.definitions import element, group, xml_safe
from spacy_stwr.schema import ROLES, Extent, Record, Section

NAMESPACE = "http://www.tei-c.org/ns/1.0"


def _header(meta: dict[str, Any]) -> str:
    title, author = meta["title"], meta.get("author")
    author = f"<author>{escape(xml_safe(author))}</author>" if author else ""
    notes = [
        element("note", {"type": META, "n": key}, escape(xml_safe(value)))
        for key, value in meta.items()
        if key not in ("title", "author") and isinstance(value, str | int | float)
    ]
    columns = group("notesStmt", {}, notes) + "\n" if notes else ""
    return (
        f"<teiHeader>\n<fileDesc>\n<titleStmt><title>{escape(xml_safe(title))}</title>{author}"
        "</titleStmt>\n<publicationStmt><p>Unpublished.</p></publicationStmt>\n"
        f"{columns}<sourceDesc><p>{CONVERTED}</p></sourceDesc>\n</fileDesc>\n</teiHeader>\n"
    )


class _Text:
    def __init__(self, text: str) -> None:
        self._text = xml_safe(text)
        self._paragraphs = whole_paragraphs(text)

    def paragraphs(self, start: int, end: int) -> Iterator[str]:
        """The paragraphs, or the parts of them, that lie in a range."""
        first = bisect_right(self._paragraphs, start, key=itemgetter(1))
        last = bisect_left(self._paragraphs, end, key=itemgetter(0))
        for own_start, own_end in self._paragraphs[first:last]:
            if part := self._text[max(start, own_start) : min(end, own_end)].strip():
                yield escape(part.replace("\r\n", "\n").replace("\r", "\n"))


def _division(text: _Text, section: Section, inner: list[Section]) -> Iterator[str]:
    kind, title = "_".join(xml_safe(section.kind).split()), xml_safe(section.title or "")
    content = list(_content(text, section.start_char, section.end_char, inner))
    attributes = f" type={quoteattr(kind)}" if kind else ""
    if content and content[0].split() == f"<p>{escape(title)}</p>".split():
        content[0] = f"<head>{content[0][3:-4]}</head>"
    elif title:
        attributes += f" n={quoteattr(title)}"
    yield from (f"<div{attributes}>", *content, "</div>")


def _content(text: _Text, start: int, end: int, sections: list[Section]) -> Iterator[str]:
    """The lines of markup for a range of the text. `sections` are those in it, outer first."""
    index = 0
    while True:
        section = sections[index] if index < len(sections) else None
        loose = [
            f"<p>{p}</p>" for p in text.paragraphs(start, section.start_char if section else end)
        ]
        # TEI allows no paragraph after a division.
        yield from ["<div>", *loose, "</div>"] if loose and index else loose
        if section is None:
            return
        start, first = min(section.end_char, end), index + 1
        index = first
        while index < len(sections) and sections[index].start_char < start:
            index += 1
        yield from _division(text, replace(section, end_char=start), sections[first:index])


def _document(record: Record) -> str:
    sections = sorted(record.sections, key=lambda s: (s.start_char, -s.end_char, s.level))
    body = "\n".join(_content(_Text(record.text), 0, len(record.text), sections)) or "<p/>"
    meta = record.meta | {"title": record.meta.get("title") or record.id}
    return (
        f'<TEI xmlns="{NAMESPACE}" n={quoteattr(xml_safe(record.id))}>\n'
        f"{_header(meta)}"
        f'<text xml:lang="de" xml:space="preserve">\n<body>\n{body}\n</body>\n</text>\n</TEI>\n'
    )


def build_tei(records: list[Record]) -> bytes:
    """The records' texts without stretches: a <TEI> for one, a <teiCorpus> for more."""
    if len(records) == 1:
        root = _document(records[0])
    else:
        header = _header({"title": "Corpus"})
        members = "".join(map(_document, records))
        root = f'<teiCorpus xmlns="{NAMESPACE}">\n{header}{members}</teiCorpus>\n'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{root}'.encode()


def _visible(text: str) -> numpy.ndarray:
    return numpy.flatnonzero(~numpy.fromiter(map(str.isspace, text), bool, len(text)))


def move_to(record: Record, text: str) -> Record:
    """The record with its stretches in a text that differs from its own only in white space."""
    old, new = _visible(xml_safe(record.text)), _visible(text)

    def moved(extent: Extent) -> Extent:
        first, end = old.searchsorted(extent)
        return (int(new[first]), int(new[end - 1]) + 1) if first < end else (0, 0)

    stretches = []
    for stretch in record.stretches or ():
        links: dict[str, Any] = {role: list(map(moved, stretch.links(role))) for role in ROLES}
        start, end = moved((stretch.start_char, stretch.end_char))
        stretches.append(replace(stretch, start_char=start, end_char=end, **links))
    return replace(
        record,
        text=text,
        stretches=None if record.stretches is None else stretches,
        checked=None if record.checked is None else list(map(moved, record.checked)),
        deleted=record.deleted and [(*moved((a, b)), type) for a, b, type in record.deleted],
    )
