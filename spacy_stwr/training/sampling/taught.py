"""A part of the mixture that a teacher labels, a portion at a time, as the student reads it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, cycle, islice
from math import ceil
from random import Random

from spacy.language import Language
from spacy.training import Example

from spacy_stwr.errors import InputError
from spacy_stwr.schema import Extent, Record
from spacy_stwr.training.distillation.labelling import Teacher
from spacy_stwr.training.distillation.soft_labels import Whitening
from spacy_stwr.training.sampling.passages import Cutter
from spacy_stwr.training.sampling.portions import plan_portions
from spacy_stwr.training.sampling.stream import Part, Progress

# In characters: the passages of this much text are shuffled together. A larger pool mixes more
# books, and a run that resumes without its labels must label more before the pool is full again.
_POOL = 350_000
# In characters: the text from which the teacher's vectors are whitened.
_SAMPLE = 150_000
_CHARACTERS_PER_WORD = 5


class TaughtPart:
    """Reads the texts of `part` once in the course of a run, in portions of a fixed order.

    Each portion gives as many passages as that takes, so a small part is read closely and a large
    one lightly. A run that is too short to read every word ends before the texts do.
    """

    def __init__(self, part: Part, teacher: Teacher, *, limit: int | None) -> None:
        self.share, self.late_share = part.share, part.late_share
        self._part, self._teacher = part, teacher
        self._portions = plan_portions(part.files, words=limit)
        if not self._portions:
            raise InputError(f"{part.files[0]}: there is no text for the teacher to label.")
        self.size = sum(len(portion.text) for portion in self._portions) // _CHARACTERS_PER_WORD
        self.whitening: Whitening | None = None

    def _label(self, portions: Sequence[Record]) -> Part:
        part = replace(self._part, files=[self._teacher.label(portion) for portion in portions])
        part.load()
        return part

    def find_whitening(self) -> Whitening:
        """From the first portions, so that a resumed run finds the same."""
        ends = list(accumulate(len(portion.text) for portion in self._portions))
        sample = self._label(self._portions[: bisect_right(ends, _SAMPLE) + 1])
        return Whitening(sample.soft_labels.values())

    def draw(
        self, nlp: Language, size: int, progress: Progress, random: Random
    ) -> Iterator[Example]:
        lengths = [len(portion.text) for portion in self._portions]
        per_character = max(progress.total / sum(lengths), 1 / (_CHARACTERS_PER_WORD * size))
        quotas = [ceil(per_character * length) for length in lengths]
        first = bisect_right(list(accumulate(quotas)), progress.done)
        pool: list[tuple[Part, Cutter, Extent]] = []
        for portion, quota in islice(cycle(zip(self._portions, quotas, strict=True)), first, None):
            part = self._label([portion])
            if self.whitening:
                self.whitening.apply(part.soft_labels.values())
            pool += [(part, *passage) for passage in islice(part.cycle(size, random), quota)]
            random.shuffle(pool)
            # While the pool fills, it keeps half of what it gets.
            kept = min(per_character * min(_POOL, sum(lengths)), len(pool) - quota / 2)
            while len(pool) > kept:
                part, cutter, passage = pool.pop()
                yield part.make_example(cutter, passage, nlp, random)
