"""An endless stream of varied passages, drawn from several parts of gold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple, Protocol

from spacy.language import Language
from spacy.training import Example

from spacy_stwr.engines.examples import NARRATION, SOFT_CHANNELS, SOFT_LABELS, SURROUNDINGS
from spacy_stwr.errors import InputError
from spacy_stwr.german.context import REACH
from spacy_stwr.german.quotes import FAMILY
from spacy_stwr.schema import DIRECT, FREE_INDIRECT, Extent
from spacy_stwr.training.distillation.soft_labels import Whitening, read_soft_labels
from spacy_stwr.training.sampling.augmentation import vary
from spacy_stwr.training.sampling.gold import read_gold, to_example
from spacy_stwr.training.sampling.passages import Cutter

# Of a text that is labelled for free indirect alone, most passages have none. This share is read.
_EMPTY_PASSAGES = 0.07
# A text that is all one unmarked speech teaches that "ich" means speech. This share may do so.
_ONE_SPEECH = 0.4


class Progress(NamedTuple):
    """In examples: how many were drawn before the run resumed, and how many the whole run draws."""

    done: float
    total: float


class Source(Protocol):
    """A part of a mixture."""

    share: float
    late_share: float

    @property
    def size(self) -> int:
        """In words."""

    def draw(
        self, nlp: Language, size: int, progress: Progress, random: Random
    ) -> Iterator[Example]:
        """Endless examples of at most `size` words. `progress` counts this part's alone."""


@dataclass
class Part:
    """Some files of gold, and how their passages are drawn. docs/training.md has the settings."""

    files: list[Path]
    share: float
    late_share: float
    short: float
    first_person: float
    variations: dict[str, float]
    plain: float = 1.0
    present_tense: float = 0.0
    reworded: float = 0.0
    vectors: bool = True
    cutters: list[Cutter] = field(default_factory=list, init=False)
    soft_labels: dict = field(default_factory=dict, init=False)

    @property
    def size(self) -> int:
        return sum(cutter.size for cutter in self.cutters)

    def load(self) -> None:
        self.cutters = [Cutter(record) for file in self.files for record in read_gold(file)]
        if not self.size:
            raise InputError(
                f"{self.files[0]}: there is no text to train on, or none of it is checked."
            )
        self.soft_labels = {k: v for file in self.files for k, v in read_soft_labels(file).items()}
        if self.soft_labels and self.reworded:
            raise InputError(
                f"{self.files[0].parent}: a teacher's labels belong to the original words, so "
                "these texts cannot be reworded. Remove `reworded` from this part."
            )
        for cutter in self.cutters:
            starts = cutter.word_starts
            if len(self.soft_labels.get(cutter.record.id, starts)) != len(starts):
                raise InputError(
                    f"{self.files[0].parent}: the teacher's labels of {cutter.record.id!r} are for "
                    "other words than its text has now. Run `spacy-stwr label` again."
                )

    def _is_read(self, cutter: Cutter, passage: Extent, random: Random) -> bool:
        stretches, text = cutter.stretches(passage), cutter.record.text
        if cutter.record.annotated == (FREE_INDIRECT,):
            return bool(stretches) or random.random() < _EMPTY_PASSAGES
        return (
            self.plain == 1
            or any(not s.other_types and text[s.start_char] not in FAMILY for s in stretches)
            or random.random() < self.plain
        )

    def _retell(self, cutter: Cutter, random: Random) -> Cutter:
        draw = random.random()
        if (draw := draw - self.first_person) < 0:
            return cutter.in_first_person
        if (draw := draw - self.present_tense) < 0:
            return cutter.in_present_tense
        return cutter.reworded if draw < self.reworded else cutter

    def cycle(self, size: int, random: Random) -> Iterator[tuple[Cutter, Extent]]:
        while True:
            told = [self._retell(cutter, random) for cutter in self.cutters]
            passages = [
                (cutter, passage)
                for cutter in told
                for passage in cutter.cut(size, random)
                if self._is_read(cutter, passage, random)
            ]
            random.shuffle(passages)
            yield from passages

    def make_example(
        self, cutter: Cutter, passage: Extent, nlp: Language, random: Random
    ) -> Example:
        shortened = cutter.shorten(passage, random) if random.random() < self.short else None
        start, end = shortened or passage
        record = cutter.excerpt((start, end))
        if cutter.is_one_speech and random.random() > _ONE_SPEECH:
            record.annotated = tuple(layer for layer in record.annotated if layer != DIRECT)
        reach = 0 if shortened else 6 * REACH
        origin = max(start - reach, 0)
        text, has_marks = vary(cutter.record.text[origin : end + reach], self.variations, random)
        record.text = text[start - origin : end - origin]
        example = to_example(record, nlp)
        notes = example.reference.user_data
        notes[SURROUNDINGS] = text[: start - origin], text[end - origin :]
        if not shortened:
            notes[NARRATION] = cutter.narration(passage, with_marks=has_marks)
        if (labels := self.soft_labels.get(record.id)) is not None:
            rows = slice(*cutter.word_starts.searchsorted([start, end]))
            own = labels[rows].astype("float32")
            own[:, len(SOFT_CHANNELS) :] *= self.vectors
            notes[SOFT_LABELS] = cutter.word_starts[rows] - start, own
        return example

    def draw(
        self, nlp: Language, size: int, progress: Progress, random: Random
    ) -> Iterator[Example]:
        return (self.make_example(*passage, nlp, random) for passage in self.cycle(size, random))


def load_parts(parts: Sequence[Part]) -> None:
    for part in parts:
        part.load()
    if labels := [rows for part in parts for rows in part.soft_labels.values()]:
        Whitening(labels).apply(labels)


def draw_examples(
    parts: Sequence[Source],
    nlp: Language,
    *,
    words: int,
    progress: Progress,
    late_from: float,
    random: Random,
) -> Iterator[Example]:
    """Examples go by the parts' shares, and from the fraction `late_from` on by the late shares.

    Where no part has a share, all are drawn by their size.
    """
    early, late = (
        shares if any(shares) else [part.size for part in parts]
        for shares in ([part.share for part in parts], [part.late_share for part in parts])
    )
    switch = late_from * progress.total

    def expect(index: int, examples: float) -> float:
        before, after = min(examples, switch), max(examples - switch, 0)
        return before * early[index] / sum(early) + after * late[index] / sum(late)

    streams = [
        part.draw(nlp, words, Progress(*(expect(index, n) for n in progress)), random)
        for index, part in enumerate(parts)
    ]
    for number in count(progress.done):
        (stream,) = random.choices(streams, early if number < switch else late)
        yield next(stream)
