"""A small TEI document for texts that did not come as TEI."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import numpy

from spacy_stwr.formats.tei.markup import FACTUAL
from spacy_stwr.schema import MEDIA, NONFACTUAL, ROLES, TYPES, Extent, Record, Section

NAMESPACE = "http://www.tei-c.org/ns/1.0"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_BLANK_LINES = re.compile(r"\n\s*\n")
_CATEGORIES = "".join(
    f'\n<category xml:id="{label}"><catDesc>{label.replace("_", " ")}</catDesc></category>'
    for label in (*TYPES, *MEDIA, FACTUAL, NONFACTUAL)
)
_TAXONOMY = (
    f"<encodingDesc><classDecl><taxonomy>{_CATEGORIES}\n</taxonomy></classDecl></encodingDesc>\n"
)


def _legal(value: Any) -> str:
    """The value with a space for each character that XML forbids."""
    return _NOT_XML.sub(" ", str(value))


def _header(title: Any, author: Any, *, with_taxonomy: bool) -> str:
    author = f"<author>{escape(_legal(author))}</author>" if author else ""
    return (
        f"<teiHeader>\n<fileDesc>\n<titleStmt><title>{escape(_legal(title))}</title>{author}"
        "</titleStmt>\n<publicationStmt><p>Unpublished.</p></publicationStmt>\n"
        "<sourceDesc><p>Converted by spacy-stwr.</p></sourceDesc>\n</fileDesc>\n"
        f"{_TAXONOMY if with_taxonomy else ''}</teiHeader>\n"
    )


def _paragraphs(text: str) -> list[str]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return [escape(part.strip()) for part in _BLANK_LINES.split(text) if part.strip()]


def _division(text: str, section: Section, inner: list[Section]) -> Iterator[str]:
    kind, title = "_".join(_legal(section.kind).split()), _legal(section.title or "")
    content = list(_content(text, section.start_char, section.end_char, inner))
    attributes = f" type={quoteattr(kind)}" if kind else ""
    if content and content[0].split() == f"<p>{escape(title)}</p>".split():
        content[0] = f"<head>{content[0][3:-4]}</head>"
    elif title:
        attributes += f" n={quoteattr(title)}"
    yield from (f"<div{attributes}>", *content, "</div>")


def _content(text: str, start: int, end: int, sections: list[Section]) -> Iterator[str]:
    """The lines of markup for a range of the text. `sections` are those in it, outer first."""
    index = 0
    while True:
        section = sections[index] if index < len(sections) else None
        loose = [
            f"<p>{p}</p>" for p in _paragraphs(text[start : section.start_char if section else end])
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


def _document(record: Record, *, is_root: bool) -> str:
    sections = sorted(record.sections, key=lambda s: (s.start_char, -s.end_char, s.level))
    body = "\n".join(_content(_legal(record.text), 0, len(record.text), sections)) or "<p/>"
    title, author = record.meta.get("title") or record.id, record.meta.get("author")
    return (
        f'<TEI xmlns="{NAMESPACE}" n={quoteattr(_legal(record.id))}>\n'
        f"{_header(title, author, with_taxonomy=is_root)}"
        f'<text xml:lang="de" xml:space="preserve">\n<body>\n{body}\n</body>\n</text>\n</TEI>\n'
    )


def build_tei(records: list[Record]) -> bytes:
    """The records' texts without stretches: a <TEI> for one, a <teiCorpus> for more."""
    if len(records) == 1:
        root = _document(records[0], is_root=True)
    else:
        header = _header("Corpus", None, with_taxonomy=True)
        members = "".join(_document(record, is_root=False) for record in records)
        root = f'<teiCorpus xmlns="{NAMESPACE}">\n{header}{members}</teiCorpus>\n'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{root}'.encode()


def _visible(text: str) -> numpy.ndarray:
    return numpy.flatnonzero(~numpy.fromiter(map(str.isspace, text), bool, len(text)))


def move_to(record: Record, text: str) -> Record:
    """The record with its stretches in a text that differs from its own only in white space."""
    old, new = _visible(_legal(record.text)), _visible(text)

    def moved(extent: Extent) -> Extent:
        first, end = old.searchsorted(extent)
        return (int(new[first]), int(new[end - 1]) + 1) if first < end else (0, 0)

    stretches = []
    for stretch in record.stretches or ():
        links: dict[str, Any] = {role: list(map(moved, stretch.links(role))) for role in ROLES}
        start, end = moved((stretch.start_char, stretch.end_char))
        stretches.append(replace(stretch, start_char=start, end_char=end, **links))
    return replace(record, text=text, stretches=stretches)
