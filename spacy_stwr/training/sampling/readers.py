"""The corpus readers that the training configs name."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count, islice
from pathlib import Path
from random import Random
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from spacy_stwr.errors import PipelineError
from spacy_stwr.training.distillation.labelling import Teacher
from spacy_stwr.training.sampling.gold import find_parts, list_files, read_gold, to_example
from spacy_stwr.training.sampling.stream import Part, Progress, Source, draw_examples, load_parts
from spacy_stwr.training.sampling.taught import TaughtPart

Reader = Callable[[Language], Iterator[Example]]


@registry.readers("spacy_stwr.Documents.v1")
def build_document_reader(path: Path, limits: dict[str, int]) -> Reader:
    """Whole documents. `limits` gives a part's most documents, taken evenly from all of it."""

    def read(nlp: Language) -> Iterator[Example]:
        for part, files in find_parts(Path(path)).items():
            records = [record for file in files for record in read_gold(file)]
            limit = limits.get(part, len(records))
            for record in islice(records[:: max(len(records) // max(limit, 1), 1)], limit):
                yield to_example(record, nlp)

    return read


def _make_reader(
    load: Callable[[], Sequence[Source]],
    words: int,
    late_from: float,
    batch_size: int,
    steps: int,
    first_step: int,
    seed: int,
) -> Reader:
    progress, load = Progress(first_step * batch_size, steps * batch_size), cache(load)

    def read(nlp: Language) -> Iterator[Example]:
        random = Random(f"{seed} {first_step}")
        yield from draw_examples(
            load(), nlp, words=words, progress=progress, late_from=late_from, random=random
        )

    return read


@registry.readers("spacy_stwr.Passages.v1")
def build_passage_reader(
    path: Path,
    words: int,
    shares: dict[str, float],
    late_shares: dict[str, float],
    late_from: float,
    short: float,
    first_person: float,
    variations: dict[str, float],
    batch_size: int,
    steps: int,
    first_step: int,
    seed: int,
) -> Reader:
    """An endless stream of passages of at most `words` words, each with its surroundings.

    Parts are drawn by their `shares`, and after the fraction `late_from` of the run by their
    `late_shares`. If the shares name none of the parts, all are drawn by their size. The share
    `short` of the passages is cut down to a few sentences without surroundings, and the share
    `first_person` of the texts is retold in the first person.
    """

    def load() -> list[Part]:
        parts = [
            Part(files, shares.get(n, 0), late_shares.get(n, 0), short, first_person, variations)
            for n, files in find_parts(Path(path)).items()
        ]
        load_parts(parts := [part for part in parts if part.share or part.late_share] or parts)
        return parts

    return _make_reader(load, words, late_from, batch_size, steps, first_step, seed)


@registry.readers("spacy_stwr.Mixture.v1")
def build_mixture_reader(
    parts: dict[str, dict[str, Any]],
    words: int,
    late_from: float,
    short: float,
    first_person: float,
    variations: dict[str, float],
    batch_size: int,
    steps: int,
    first_step: int,
    seed: int,
    teacher: str | None = None,
    labels: str | None = None,
) -> Reader:
    """The same stream from several corpora. docs/training.md has the settings of a part.

    The engine `teacher` labels the parts that are `taught`, and its labels are kept in the folder
    `labels`.
    """
    usual: dict[str, Any] = {"short": short, "first_person": first_person, "variations": variations}

    @cache
    def load_teacher() -> Teacher:
        if teacher is None or labels is None:
            raise PipelineError("A taught part needs `teacher` and `labels` in [corpora.train].")
        return Teacher(teacher, Path(labels))

    def make_part(
        path: str | list[str], taught: bool = False, limit: int | None = None, **settings: Any
    ) -> Part | TaughtPart:
        if limit is not None and not taught:
            raise PipelineError(f"{path}: only a taught part can have a `limit`.")
        files = list_files(map(Path, path if isinstance(path, list) else [path]))
        part = Part(files, **usual | settings)
        return TaughtPart(part, load_teacher(), limit=limit) if taught else part

    def load() -> list[Part | TaughtPart]:
        made = [make_part(**part) for part in parts.values()]
        load_parts([part for part in made if isinstance(part, Part)])
        if taught := [part for part in made if isinstance(part, TaughtPart)]:
            whitening = taught[0].find_whitening()
            for part in taught:
                part.whitening = whitening
        return made

    return _make_reader(load, words, late_from, batch_size, steps, first_step, seed)


@registry.schedules("spacy_stwr.Decay.v1")
def build_decay(rate: float, warmup: int, steps: int, first_step: int) -> Iterator[float]:
    """Rises for `warmup` steps, also after a resume, and falls to 0 at the end of the run."""
    for step in count(first_step):
        yield rate * min((step - first_step + 1) / warmup, 1) * max(1 - step / steps, 0.01)
