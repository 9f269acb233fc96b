"""The font size, line spacing and line width of a PDF's body text."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from spacy_stwr.formats.books.pdf.lines import Line, Page


@dataclass(frozen=True)
class Typeface:
    """The size of the letters, the distance between lines, and a full line's width, in points."""

    size: float
    leading: float
    width: float

    def is_large(self, line: Line) -> bool:
        return line.size > 1.12 * self.size

    def is_small(self, line: Line) -> bool:
        return line.size < 0.92 * self.size


def find_typeface(pages: list[Page]) -> Typeface:
    """The typeface of most of the text, on pages of which at least one has a line."""
    lines = [line for page in pages for line in page.lines]
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(2 * line.size) / 2] += len(line.text)
    size = max(sizes, key=sizes.__getitem__)
    widths = sorted(line.right - line.left for line in lines)
    steps = sorted(
        step
        for page in pages
        for line, following in pairwise(page.lines)
        if 0.9 * size < (step := following.baseline - line.baseline) < 2.7 * size
        and abs(line.size - size) < 0.08 * size
    )
    # Longer distances separate paragraphs, and in dialogue they are the majority.
    leading = steps[len(steps) // 4] if steps else 1.2 * size
    return Typeface(size, leading, widths[len(widths) * 9 // 10])
