"""Turn ranges of a text, which may cross, into a well-nested series of marks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy_stwr.schema import Extent


class Mark(NamedTuple):
    """The range with this number in the list opens or closes at a position."""

    position: int
    opens: bool
    number: int


def nest(extents: Sequence[Extent]) -> Iterator[Mark]:
    """Yield marks in text order. Of two ranges that cross, the later is closed and opened again.

    Of two equal ranges, the earlier in the list is the outer. Empty ones are left out.
    """
    starting: dict[int, list[int]] = {}
    ends = set()
    for number, (start, end) in enumerate(extents):
        if start < end:
            starting.setdefault(start, []).append(number)
            ends.add(end)
    stack: list[int] = []
    for position in sorted({*starting, *ends}):
        opening = starting.get(position, [])
        ending = (depth for depth, number in enumerate(stack) if extents[number][1] == position)
        depth = next(ending, len(stack))
        while len(stack) > depth:
            number = stack.pop()
            yield Mark(position, False, number)
            if extents[number][1] > position:
                opening.append(number)
        for number in sorted(opening, key=lambda number: (-extents[number][1], number)):
            stack.append(number)
            yield Mark(position, True, number)
