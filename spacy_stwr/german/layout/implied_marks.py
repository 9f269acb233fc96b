"""The quotation marks that a text implies, though it has no character for them."""

import sys
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from spacy_stwr.german.quotes import Mark
from spacy_stwr.schema import Extent

# The families of the marks that markup stands for.
_OUTER, _INNER = "markup", "single markup"


def imply_from_markup(quotations: Iterable[Extent], marks: Sequence[Mark]) -> list[Mark]:
    """A pair for each run of words that markup quotes, unless the text has marks there.

    Each mark comes before the word at its index. Those at one index are in text order.
    """
    opens = {mark.index: mark.opens for mark in marks}
    implied: list[Mark] = []
    unclosed: list[Mark] = []
    for start, end in sorted(set(quotations), key=lambda extent: (extent[0], -extent[1])):
        has_own = opens.get(start) is True or opens.get(end - 1) is False
        if start < end and not has_own and (opens.get(start - 1), opens.get(end)) != (True, False):
            while unclosed and unclosed[-1].index <= start:
                implied.append(unclosed.pop())
            family = _INNER if unclosed else _OUTER
            implied.append(Mark(start, family, opens=True))
            end = min(end, unclosed[-1].index) if unclosed else end
            unclosed.append(Mark(end, family, opens=False))
    return implied + unclosed[::-1]


def imply_after_headings(
    headings: Sequence[Extent], marks: Sequence[Mark], paragraph_starts: Sequence[int]
) -> Iterator[Mark]:
    """A drop cap takes the place of the opening mark, so the paragraph's first mark closes."""
    outer = [mark for mark in marks if not mark.is_single]
    edges = sorted({*paragraph_starts, *(start for start, _ in headings), sys.maxsize})
    for _, start in headings:
        first = bisect_left(outer, start, key=attrgetter("index"))
        paragraph_end = edges[bisect_left(edges, start + 1)]
        if (
            first < len(outer)
            and not outer[first].opens
            and start < outer[first].index < paragraph_end
        ):
            yield Mark(start, outer[first].family, opens=True)
