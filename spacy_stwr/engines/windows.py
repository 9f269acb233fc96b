"""Cut a long text into overlapping windows, so that every word is seen with its neighbours."""

from itertools import pairwise
from typing import NamedTuple


class Window(NamedTuple):
    """The model reads words `start` to `end`; its output counts from `keep_start` to `keep_end`."""

    start: int
    end: int
    keep_start: int
    keep_end: int

    @property
    def kept(self) -> slice:
        """The rows of the window's own output that count."""
        return slice(self.keep_start - self.start, self.keep_end - self.start)


def plan_windows(length: int, *, size: int, margin: int) -> list[Window]:
    """The fewest windows of one length, at most `size`, whose kept parts tile the text.

    A kept word has at least `margin` words on both sides, except at the text's ends.
    """
    if length <= size:
        return [Window(0, length, 0, length)] if length else []
    inner = length - 2 * margin
    count = -(-inner // (size - 2 * margin))
    width = -(-inner // count) + 2 * margin
    starts = [(length - width) * number // (count - 1) for number in range(count)]
    cuts = [0, *((a + width + b) // 2 for a, b in pairwise(starts)), length]
    return [Window(s, s + width, cuts[n], cuts[n + 1]) for n, s in enumerate(starts)]
