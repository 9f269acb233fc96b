"""Let stretches follow the layout: they stop at headings, and run on where a mark reopens."""

from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter

from spacy_stwr.decoding.settings import Rules
from spacy_stwr.engines.protocol import Candidate
from spacy_stwr.german.layout.headings import is_mere_number
from spacy_stwr.german.words import Words
from spacy_stwr.schema import DIRECT, Extent


def cut_at_headings(extent: Extent, words: Words) -> list[Extent]:
    """The parts of an extent beside the headings.

    One that lies in a heading stays whole, unless the heading only numbers a division.
    """
    (start, end), parts = extent, []
    for number in range(
        bisect_right(words.headings, start, key=itemgetter(1)), len(words.headings)
    ):
        first, last = words.headings[number]
        if first >= end:
            break
        if first <= extent[0] and end <= last:
            title = words.text[slice(*words.characters(first, last))]
            return [] if is_mere_number(title) else [extent]
        parts.append((start, first))
        start = last
    return [(a, b) for a, b in [*parts, (start, end)] if a < b]


def _reopens(words: Words, first: Candidate, second: Candidate, rules: Rules) -> bool:
    """Whether a paragraph repeats the opening mark of a speech that has not been closed.

    The closing mark was probably forgotten after a question, after a short turn in a dialogue, or
    before a speech that has a frame of its own.
    """
    place = second.start
    if first.end != place or not words.opens[place] or place not in words.paragraph_starts:
        return False
    own = slice(first.start, place)
    is_open = words.opens[own].sum() > words.closes[own].sum() and not words.closes[place - 1]
    after = words.forms[second.end : second.end + 1]
    has_frame = bool(after) and (after[0] == "," or after[0].islower())
    is_turn = (
        first.start > 0
        and words.closes[first.start - 1]
        and place - first.start < rules.long_quotation
    )
    return bool(is_open) and not (words.forms[place - 1] == "?" or is_turn or has_frame)


def join_paragraphs(candidates: Iterable[Candidate], words: Words, rules: Rules) -> list[Candidate]:
    """Make one stretch of a speech that repeats its opening mark in each paragraph."""
    joined: list[Candidate] = []
    ending: dict[int, int] = {}
    for candidate in candidates:
        number = ending.get(candidate.start) if candidate.type == DIRECT else None
        if number is not None and _reopens(words, joined[number], candidate, rules):
            joined[number] = joined[number]._replace(end=candidate.end)
        else:
            number = len(joined)
            joined.append(candidate)
        if candidate.type == DIRECT:
            ending.setdefault(candidate.end, number)
    return joined
