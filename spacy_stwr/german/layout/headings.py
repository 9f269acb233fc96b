"""Know a German heading where nothing marks it."""

import re
from collections.abc import Container, Iterator, Sequence

from spacy_stwr.german.layout.lines import Line, looks_like_title
from spacy_stwr.schema import Extent

# Each kind with its words, from the largest division to the smallest.
KINDS = {
    "volume": "Band",
    "part": "Th?eil|Abth?eilung",
    "book": "Buch",
    "act": "Akt|Aufzug",
    "chapter": "[KC]apitel|Abschnitt|Hauptstück|Gesang",
    "scene": "S[zc]ene|Auftritt",
}
_ORDINAL = (
    r"(?:\w*(?:erst|zweit|dritt|viert|f(?:ü|ue|u\u0308)nft|sechst|sieb(?:en)?t|acht|neunt|zehnt"
    r"|eilft|elft|zw(?:ö|oe|o\u0308)lft|gst|hundertst|letzt))e[rs]?"
)
_CARDINAL = r"\w*(?:eins|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|elf|zwölf|[zßs]ig)"
_ROMAN = r"(?-i:(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3}))"
_NUMBER = rf"(?:\d{{1,3}}|{_ROMAN})"
_WORD = "|".join(f"(?P<{kind}>{words})" for kind, words in KINDS.items())
_TITLE = r"(?:\.|\s*[.:–—-]\s+(?P<title>\S.*))?"
_NAMED = (
    re.compile(rf"(?:(?:Das|Der|Die)\s+)?(?:{_ORDINAL}|{_NUMBER}\.?)\s+(?:{_WORD}){_TITLE}", re.I),
    re.compile(rf"(?:{_WORD})\s+(?:{_NUMBER}|{_CARDINAL}){_TITLE}", re.I),
)
BARE = re.compile(rf"{_NUMBER}\.?")
MARKDOWN = re.compile(r"(#{1,6})\s+(\S.*)")
_LONGEST = 100


def _match(title: str) -> re.Match[str] | None:
    title = title.replace("ſ", "s")
    return next(filter(None, (pattern.fullmatch(title) for pattern in _NAMED)), None)


def named_kind(title: str) -> str:
    """The one of KINDS that a title such as "Erstes Kapitel" names, or the empty string."""
    match = _match(title)
    return next(kind for kind in KINDS if match[kind]) if match else ""


def is_mere_number(heading: str) -> bool:
    """Whether a heading only counts, as "Erstes Kapitel" and "XII." do, and has no title."""
    heading = heading.strip("#_*= ")
    match = _match(heading)
    return not match["title"] if match else bool(BARE.fullmatch(heading))


def _is_named(title: str) -> bool:
    if len(title) > _LONGEST or title[0].islower():
        return False
    return bool(MARKDOWN.fullmatch(title) or named_kind(title.strip("_*= ")))


def _group_paragraphs(lines: Sequence[Line], furniture: Container[Line]) -> Iterator[list[Line]]:
    """A paragraph runs on across a page break, unless a sentence ends there."""
    paragraph: list[Line] = []
    after_break = False
    for line in lines:
        if line not in furniture:
            runs_on = after_break and paragraph and not paragraph[-1].ends_sentence
            if paragraph and (line.begins_paragraph or after_break) and not runs_on:
                yield paragraph
                paragraph = []
            paragraph.append(line)
        after_break = line in furniture
    yield from filter(None, [paragraph])


def find_heading_lines(
    lines: Sequence[Line], furniture: Container[Line]
) -> tuple[list[Extent], list[Extent]]:
    """The characters of the lines that name a division, and of the paragraphs that may be titles.

    Such a paragraph is short, has no final stop, and comes between two sentences.
    """
    named: list[Extent] = []
    possible: list[Extent] = []
    paragraphs = list(_group_paragraphs(lines, furniture))
    at_rest = True
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], None], strict=False):
        title = " ".join(line.text for line in paragraph)
        extent = paragraph[0].start_char, paragraph[-1].end_char
        may_be_title = at_rest and following and not following[0].text[0].islower()
        if _is_named(title):
            named.append(extent)
            at_rest = True
        elif may_be_title and (looks_like_title(title) or BARE.fullmatch(title)):
            possible.append(extent)
        else:
            at_rest = True
            for line in paragraph:
                # In wrapped text, any sentence that begins with "Kapitel 2" would have a title.
                if at_rest and len(line.text.split()) <= 3 and _is_named(line.text):
                    named.append(line[:2])
                else:
                    at_rest = line.ends_sentence
    return named, possible
