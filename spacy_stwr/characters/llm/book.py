"""A text as the language model reads it: in parts, with its stretches in brackets."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy

from spacy_stwr.characters.text import Text
from spacy_stwr.german.words import Words
from spacy_stwr.schema import CAST_LAYERS, Extent, Stretch

# Sizes count words and punctuation marks. A part has about 3,000 words.
_PART, _MAX_STRETCHES = 3600, 150
# A part is shown with this much text around it.
_BEFORE, _AFTER = 400, 80
# Brackets in the text itself must not be mistaken for ours.
_OWN_MARKS = str.maketrans("[]|", "()/")


class Book:
    """Extents count words. `open` has the indexes of the stretches to ask the model about."""

    def __init__(self, words: Words, stretches: Sequence[Stretch]) -> None:
        self._size = len(words)
        firsts = words.ends.searchsorted([s.start_char for s in stretches], side="right")
        ends = words.starts.searchsorted([s.end_char for s in stretches])
        self.extents: list[Extent] = list(zip(firsts.tolist(), ends.tolist(), strict=True))
        self.open = [
            index
            for index, (start, end) in enumerate(self.extents)
            if start < end and not all(map(stretches[index].is_given, CAST_LAYERS))
        ]
        self._starts = [self.extents[index][0] for index in self.open]
        text = Text(words)
        paragraphs, sentences = (
            words.starts.searchsorted(text.starts[1:][numpy.diff(numbers) > 0]).tolist()
            for numbers in (text.paragraph, text.sentence)
        )
        is_inside = numpy.zeros(len(words), dtype=bool)
        for start, end in self.extents:
            is_inside[start + 1 : end] = True
        self._cuts = [[at for at in paragraphs if not is_inside[at]], paragraphs, sentences]
        self._forms = [form.translate(_OWN_MARKS) for form in words.forms]
        self._gaps = ["", *numpy.where(words.starts[1:] > words.ends[:-1], " ", "").tolist()]
        for at in paragraphs:
            self._gaps[at] = "\n"

    @cached_property
    def plain(self) -> str:
        return "".join(gap + form for gap, form in zip(self._gaps, self._forms, strict=True))

    def _cut(self, earliest: int, latest: int) -> int:
        """The best place for a part to end: between paragraphs, and outside every stretch."""
        for places in self._cuts:
            if (number := bisect_left(places, latest + 1)) and places[number - 1] > earliest:
                return places[number - 1]
        return max(latest, earliest + 1)

    def split(self) -> Iterator[Extent]:
        start = 0
        while start < self._size:
            too_many = bisect_left(self._starts, start) + _MAX_STRETCHES
            end = min([start + _PART, *self._starts[too_many : too_many + 1]])
            # A short rest is not worth a request of its own.
            is_last = end + (end - start) // 6 >= self._size
            end = self._size if is_last else self._cut((start + end) // 2, end)
            yield start, end
            start = end

    def halve(self, part: Extent) -> list[Extent]:
        """Two parts with about half of the questions each, if there is more than one."""
        starts = [self.extents[index][0] for index in self.find_open(part)]
        if (middle := starts[len(starts) // 2]) == starts[0]:
            return [part]
        cut = self._cut(starts[len(starts) // 4], middle) if len(starts) > 3 else middle
        return [(part[0], cut), (cut, part[1])]

    def find_open(self, part: Extent) -> list[int]:
        """A stretch belongs to the part in which it begins."""
        return self.open[bisect_left(self._starts, part[0]) : bisect_left(self._starts, part[1])]

    def find_shown(self, part: Extent) -> list[int]:
        """The stretches in a part and in the text before it, which have brackets."""
        first = max(part[0] - _BEFORE, 0)
        return [n for n, (a, b) in enumerate(self.extents) if a < part[1] and b > max(a, first)]

    def show(self, part: Extent, labels: Mapping[int, str]) -> str:
        """The part and its surroundings, with each stretch of `labels` as [label|words]."""
        first, last = max(part[0] - _BEFORE, 0), min(part[1] + _AFTER, self._size)
        opening: dict[int, str] = defaultdict(str)
        closing: Counter[int] = Counter()
        for index, label in labels.items():
            start, end = self.extents[index]
            opening[max(start, first)] += f"[{label}|"
            closing[min(end, last) - 1] += 1
        return "".join(
            self._gaps[at] + opening[at] + self._forms[at] + "]" * closing[at]
            for at in range(first, last)
        ).strip()
