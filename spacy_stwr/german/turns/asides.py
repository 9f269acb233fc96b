"""Text in brackets within a turn: stage directions, applause, and other people's heckles."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from spacy_stwr.german.turns.labels import BRACKETS, WORD, is_name
from spacy_stwr.german.turns.speakers import Key, make_key
from spacy_stwr.schema import Extent

_ASIDE = re.compile(rf"[*_]{{0,3}}{BRACKETS}[*_]*[.,:;]?")
_CALL = r"(?:[A-ZÄÖÜ]\w+\s+)?(?:Zuruf|Gegenruf|Zwischenruf|Ruf)e?\b"
_FROM = r"(?:\s+(?:von|vom|bei|aus|des|der|den|dem|Abg\.|Abgeordneten))*"
_HECKLER = (
    rf"(?P<call>{_CALL}{_FROM}|Abg\.)?\s*(?P<name>{WORD}(?:\s+{WORD}){{0,6}})?"
    rf"(?P<party>(?:\s*{BRACKETS})*)(?:,[^:–—]{{1,80}})?:\s+"
)
_EVENT = (
    r"(?:[A-ZÄÖÜ]\w+e[rs]?\s+)?(?:Beifall|Applaus|Heiterkeit|Lachen|Widerspruch|Unruhe|Zustimmung"
    r"|Glocke|Zurufe?|Gegenrufe?|Zwischenrufe?|Abg\.)(?!\w)"
)
# A transcript separates the events in its brackets with dashes, which a heckle may have too.
_DASH = r"\s(?:[–—]|--?)\s+"
_HECKLE = re.compile(rf"(?:(?<=[(\[])|{_DASH}){_HECKLER}")
_NEXT_EVENT = re.compile(rf"{_DASH}{_EVENT}")


class Heckle(NamedTuple):
    """`names` has the heckler's, where the record gives it."""

    names: list[str]
    words: Extent


def find_asides(text: str, start: int, end: int) -> list[Extent]:
    """The brackets in a range, each with the punctuation that clings to it."""
    return [match.span() for match in _ASIDE.finditer(text, start, end)]


def find_heckles(text: str, aside: Extent, speakers: Container[Key]) -> Iterator[Heckle]:
    """A name before a colon is a heckler's if it has a party, is said to call, or has turns."""
    closing = max(text.rfind(bracket, *aside) for bracket in ")]")
    hecklers = []
    for match in _HECKLE.finditer(text, aside[0], closing):
        name = " ".join((match["name"] or "").split())
        name = name if name and (is_name(name) or name.isupper()) else ""
        if match["call"] or (name and (match["party"] or make_key(name) in speakers)):
            hecklers.append((name, *match.span()))
    ends = [*(start for _, start, _ in hecklers[1:]), closing]
    for (name, _, start), end in zip(hecklers, ends, strict=False):
        event = _NEXT_EVENT.search(text, start, end)
        yield Heckle([name] if name else [], (start, event.start() if event else end))
