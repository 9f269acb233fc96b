"""The corpus readers that the training configs name."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import count, islice
from pathlib import Path
from random import Random
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from spacy_stwr.training.sampling.gold import find_parts, read_gold, to_example
from spacy_stwr.training.sampling.stream import Part, draw_examples, load_parts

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
    list_parts: Callable[[], list[Part]], words: int, early: float, seed: str
) -> Reader:
    @cache
    def load() -> list[Part]:
        load_parts(parts := list_parts())
        return parts

    def read(nlp: Language) -> Iterator[Example]:
        yield from draw_examples(load(), nlp, words=words, early=early, random=Random(seed))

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

    def list_parts() -> list[Part]:
        parts = [
            Part(files, shares.get(n, 0), late_shares.get(n, 0), short, first_person, variations)
            for n, files in find_parts(Path(path)).items()
        ]
        return [part for part in parts if part.share or part.late_share] or parts

    early = (late_from * steps - first_step) * batch_size
    return _make_reader(list_parts, words, early, f"{seed} {first_step}")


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
) -> Reader:
    """The same stream from several corpora. A part has a `path`, a `share` and a `late_share`.

    It may have its own `short`, `first_person` and `variations`, and `plain`: the share that is
    read of the passages in which every stretch stands in quotation marks. The share
    `present_tense` of its texts is retold in the present. Without `vectors`, a teacher's
    probabilities are learnt and its vectors are not.
    """
    usual: dict[str, Any] = {"short": short, "first_person": first_person, "variations": variations}

    def make_part(path: str, **settings: Any) -> Part:
        files = [file for found in find_parts(Path(path)).values() for file in found]
        return Part(files, **usual | settings)

    early = (late_from * steps - first_step) * batch_size
    return _make_reader(
        lambda: [make_part(**part) for part in parts.values()], words, early, f"{seed} {first_step}"
    )


@registry.schedules("spacy_stwr.Decay.v1")
def build_decay(rate: float, warmup: int, steps: int, first_step: int) -> Iterator[float]:
    """Rises for `warmup` steps, also after a resume, and falls to 0 at the end of the run."""
    for step in count(first_step):
        yield rate * min((step - first_step + 1) / warmup, 1) * max(1 - step / steps, 0.01)
