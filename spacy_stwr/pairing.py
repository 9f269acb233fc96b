"""Pair predicted stretches with gold ones, as the span score and the training both need."""

from bisect import bisect_left
from collections.abc import Sequence

from spacy_stwr.schema import Extent


def pair_extents(predicted: Sequence[Extent], gold: Sequence[Extent]) -> dict[int, int]:
    """Pair extents one to one, best overlap first; return {predicted index: gold index}.

    Extents count words. A pair must share at least half of the words that either one has.
    """
    order = sorted(range(len(gold)), key=lambda index: gold[index])
    starts = [gold[index][0] for index in order]
    overlaps = []
    for index, (start, end) in enumerate(predicted):
        # A partner is at most twice as long, so it cannot start much earlier.
        nearby = order[bisect_left(starts, 2 * start - end) : bisect_left(starts, end)]
        for other in nearby:
            gold_start, gold_end = gold[other]
            shared = min(end, gold_end) - max(start, gold_start)
            either = max(end, gold_end) - min(start, gold_start)
            if shared > 0 and 2 * shared >= either:
                overlaps.append((-shared / either, index, other))
    pairs: dict[int, int] = {}
    taken = set()
    for _, index, other in sorted(overlaps):
        if index not in pairs and other not in taken:
            pairs[index] = other
            taken.add(other)
    return pairs
