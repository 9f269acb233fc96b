"""A document's metadata: its title, its year, and who wrote it."""

import re
from collections.abc import Iterable

from spacy_stwr.cast import GROUP
from spacy_stwr.formats.tei.names import read_name
from spacy_stwr.formats.tei.persons import AUTHOR, find_gender, read_gender
from spacy_stwr.formats.tei.tree import Node

_YEAR = re.compile(r"(?<![\d/:=])(?:1[4-9]|20)\d\d(?![\d:])|(?<=\d{4}/)\d{4}(?!\d)")
_LIFE = re.compile(r"\(\s*(\d{4})?[^\d()]*?[-–][^\d()]*(\d{4})?\D*\)")
_FIRST = re.compile(r"first|erst|orig", re.IGNORECASE)
# An earlier date cannot be that of a digital edition, whichever element it is in.
_FIRST_DIGITAL_YEAR = "1970"
# In years. TextGrid gives the author's whole life as the bounds of a date that it does not know.
_MAX_UNCERTAINTY = 10
# The types of DraCor's events, the best first.
_EVENTS = ("print", "premiere", "written")


def _below(nodes: Iterable[Node], *names: str) -> list[Node]:
    return [node for parent in nodes for node in parent.walk() if node.name in names]


def _year(node: Node) -> str:
    """The last year that an element names, in its attributes or its text."""
    values = [node.get("when"), node.get("when-iso"), node.get("to"), node.content()]
    values.append(node.get("from"))
    bounds = _YEAR.findall(f"{node.get('notBefore')} {node.get('notAfter')}")
    if len(bounds) == 2 and int(bounds[1]) - int(bounds[0]) <= _MAX_UNCERTAINTY:
        values.append(bounds[1])
    return next((years[-1] for value in values if (years := _YEAR.findall(value))), "")


def _years(nodes: Iterable[Node]) -> list[str]:
    return list(filter(None, map(_year, nodes)))


def _types(node: Node) -> str:
    """The types of an element and of those around it."""
    return f"{node.get('type')} {_types(node.parent)}" if node.parent else ""


def _read_year(header: Node, death: str) -> str:
    """The year of the first edition, else of writing, else of a print in the author's lifetime."""
    sources = header.find("fileDesc", "sourceDesc")
    entries = [bibl for bibl in _below(sources, "bibl") if not _years(_below([bibl], "date"))]
    dates = _below(sources, "date") + entries
    digital = [date for date in dates if "digital" in _types(date).lower()]
    dates = [date for date in dates if date not in digital]
    digital += header.find("fileDesc", "publicationStmt", "date")
    known = _years(date for date in dates if _FIRST.search(_types(date)))
    events = header.parent.find("standOff", "listEvent", "event")
    known += _years(event for type in _EVENTS for event in events if event.get("type") == type)
    known += _years(_below(header.find("profileDesc", "creation"), "date"))
    printed = _years(dates) + [year for year in _years(digital) if year < _FIRST_DIGITAL_YEAR]
    return known[0] if known else min((y for y in printed if not death or y <= death), default="")


def _read_author(header: Node, author: Node) -> dict[str, str]:
    """ELTeC has the dates after the name and the gender elsewhere. The DTA has a <person>."""
    persons = [p for p in _below([header], "person") if p.get("role") == AUTHOR][:1]
    genders = [read_gender(node.get("key")) for node in _below([header], "authorGender")]
    genders += map(find_gender, persons)
    life = _LIFE.search(author.content())
    meta = {"author_gender": next((g for g in genders if g and g != GROUP), "")}
    for number, event in enumerate(("birth", "death"), 1):
        years = _years(_below([*persons, author], event))
        meta[f"author_{event}"] = years[0] if years else (life and life[number]) or ""
    return meta


def read_meta(document: Node) -> dict[str, str]:
    """What the header says, and the features of a file of the corpus REDEWIEDERGABE."""
    meta = {}
    for header in document.elements("teiHeader")[:1]:
        titles = header.find("fileDesc", "titleStmt", "title")
        titles.sort(key=lambda title: title.get("type") != "main")
        # TextGrid names the author only in the description of the source.
        authors = header.find("fileDesc", "titleStmt", "author")
        authors = authors or _below(header.find("fileDesc", "sourceDesc"), "author")[:1]
        life = _read_author(header, authors[0]) if len(authors) == 1 else {}
        meta = {
            "title": titles[0].content() if titles else "",
            "author": "; ".join(filter(None, map(read_name, authors))),
            "year": _read_year(header, life.get("author_death", "")),
            **life,
        }
    features = {f.get("name"): f.content() for f in document.find("text", "fs", "f")}
    return {key: value for key, value in meta.items() if value} | features
