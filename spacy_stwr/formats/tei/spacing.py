"""The spaces of a text whose words, sentences or names are elements with nothing between them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy

from spacy_stwr.formats.tei import elements
from spacy_stwr.formats.tei.tree import Node
from spacy_stwr.german.quotes import APOSTROPHE
from spacy_stwr.german.words import CLINGS_LEFT, CLINGS_RIGHT, split_words

_ELIDED = ("s", "n", "m")


@dataclass
class Spacing:
    """The nodes that get a space before them, and the white space that @join takes away."""

    spaced: set[Node] = field(default_factory=set)
    dropped: set[Node] = field(default_factory=set)


def _find_separated(nodes: list[Node]) -> Iterator[Node]:
    """The sentences and parts of names that start where another ends."""
    last = None
    for node in nodes:
        last = node if node.text else last
        while node.name in elements.SEPARATED and last and last.end <= node.start:
            if last.name in elements.SEPARATED:
                yield node
            # Between tokens, punctuation decides.
            last = None if last.name in elements.TOKENS else last.parent


def _lacks_spaces(units: list[Node]) -> bool:
    """Whether most tokens follow another directly. In a file with spaces, only a few do."""
    before = (first for first, second in pairwise(units) if second.name in elements.TOKENS)
    return sum((unit.name in elements.TOKENS) - bool(unit.text) for unit in before) > 0


def _find_units(nodes: list[Node]) -> Iterator[Node]:
    """The outermost tokens, and the runs of text and the starts of blocks outside them."""
    token = None
    for node in nodes:
        if token and token.start < node.start < token.end:
            continue
        token = node if node.name in elements.TOKENS else None
        if token or node.text or node.name in elements.BLOCKS:
            yield node


def _find_attached(units: list[Node]) -> Iterator[bool]:
    """For each unit, whether print would set it with no space after the one before."""
    parts = ["\n\n" if unit.name in elements.BLOCKS else unit.content() for unit in units]
    starts = numpy.fromiter((len(part) + 1 for part in ["", *parts[:-1]]), int).cumsum() - 1
    words = split_words(" ".join(parts))
    attaches = numpy.append(words.among(CLINGS_LEFT), False)
    attaches[1:] |= words.among(CLINGS_RIGHT)
    # The apostrophe of "hab' ich" and of "geht's".
    apostrophes = words.among({APOSTROPHE})
    attaches[:-1] |= apostrophes
    attaches[1:-1] |= apostrophes[:-1] & words.among(set(_ELIDED))[1:]
    # A unit may also begin inside a word, as the later dots of "..." do.
    return iter(attaches[words.ends.searchsorted(starts, side="right")].tolist())


def find_spacing(nodes: list[Node]) -> Spacing:
    """For the nodes of a text, in reading order. Where a token has @join, that decides."""
    spacing = Spacing(set(_find_separated(nodes)))
    units = list(_find_units(nodes))
    lacks_spaces = _lacks_spaces(units)
    attached = _find_attached(units) if lacks_spaces else [True] * len(units)
    previous, blanks = None, []
    for unit, attaches in zip(units, attached, strict=True):
        if unit.text.isspace():
            blanks.append(unit)
            continue
        left, right = previous.get("join") if previous else "", unit.get("join")
        if left in ("right", "both") or right in ("left", "both"):
            spacing.dropped.update(blanks)
        elif previous and previous.name and unit.name and (left or right or not attaches):
            spacing.spaced.add(unit)
        previous, blanks = unit, []
    return spacing
