"""The corpus readers that the training configs name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from spacy_stwr.engines.lessons import SOFT_LABELS, SURROUNDINGS
from spacy_stwr.errors import InputError
from spacy_stwr.formats import ReadOptions, find_files, read_records
from spacy_stwr.german.context import REACH
from spacy_stwr.records import to_doc
from spacy_stwr.schema import DIRECT, FREE_INDIRECT, Extent, Record
from spacy_stwr.training.distillation.soft_labels import read_soft_labels, sort_vectors
from spacy_stwr.training.sampling.augmentation import vary
from spacy_stwr.training.sampling.passages import Cutter

Reader = Callable[[Language], Iterator[Example]]

# Of a text that is labelled for free indirect alone, most passages have none. This share is read.
_EMPTY_PASSAGES = 0.07
# A text that is all one unmarked speech teaches that "ich" means speech. This share may do so.
_ONE_SPEECH = 0.4


def find_parts(path: Path) -> dict[str, list[Path]]:
    """A file is one part. In a folder, each file and each subfolder is one."""
    parts: dict[str, list[Path]] = {}
    for file in find_files(path) if path.is_dir() else [path]:
        top = file.relative_to(path).parts[0] if file != path else file.name
        parts.setdefault(Path(top).stem, []).append(file)
    if not parts:
        raise InputError(f"{path}: this folder has no labelled files.")
    return parts


def read_gold(path: Path, options: ReadOptions | None = None) -> Iterator[Record]:
    """The records of a file, which must all have been labelled."""
    for record in read_records(path, options or ReadOptions()):
        if record.stretches is None:
            raise InputError(f"{path}: document {record.id!r} has no spans, so it is no gold.")
        yield record


def to_example(record: Record, nlp: Language) -> Example:
    return Example(nlp.tokenizer(record.text), to_doc(record, nlp))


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


@dataclass
class _Part:
    cutters: list[Cutter]
    soft_labels: dict


def _cycle(
    part: _Part, size: int, first_person: float, random: Random
) -> Iterator[tuple[Cutter, Extent]]:
    while True:
        told = [c.in_first_person if random.random() < first_person else c for c in part.cutters]
        passages = [
            (cutter, passage)
            for cutter in told
            for passage in cutter.cut(size, random)
            if cutter.record.annotated != (FREE_INDIRECT,)
            or cutter.stretches(passage)
            or random.random() < _EMPTY_PASSAGES
        ]
        random.shuffle(passages)
        yield from passages


def _read_part(files: list[Path]) -> _Part:
    cutters = [Cutter(record) for file in files for record in read_gold(file)]
    if not any(cutter.size for cutter in cutters):
        raise InputError(f"{files[0]}: there is no text to train on, or none of it is checked.")
    soft_labels = {k: v for file in files for k, v in read_soft_labels(file).items()}
    for cutter in cutters:
        if len(soft_labels.get(cutter.record.id, cutter.word_starts)) != len(cutter.word_starts):
            raise InputError(
                f"{files[0].parent}: the teacher's labels of {cutter.record.id!r} are for other "
                "words than its text has now. Run `spacy-stwr label` again."
            )
    return _Part(cutters, soft_labels)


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
    parts: dict[str, _Part] = {}

    def make_example(
        part: _Part, cutter: Cutter, passage: Extent, nlp: Language, random: Random
    ) -> Example:
        shortened = cutter.shorten(passage, random) if random.random() < short else None
        start, end = shortened or passage
        record = cutter.excerpt((start, end))
        if cutter.is_one_speech and random.random() > _ONE_SPEECH:
            record.annotated = tuple(layer for layer in record.annotated if layer != DIRECT)
        reach = 0 if shortened else 6 * REACH
        origin = max(start - reach, 0)
        text = vary(cutter.record.text[origin : end + reach], variations, random)
        record.text = text[start - origin : end - origin]
        example = to_example(record, nlp)
        example.reference.user_data[SURROUNDINGS] = text[: start - origin], text[end - origin :]
        if (labels := part.soft_labels.get(record.id)) is not None:
            rows = slice(*cutter.word_starts.searchsorted([start, end]))
            soft = cutter.word_starts[rows] - start, labels[rows].astype("float32")
            example.reference.user_data[SOFT_LABELS] = soft
        return example

    def read(nlp: Language) -> Iterator[Example]:
        if not parts:
            files = find_parts(Path(path))
            wanted = [name for name in files if shares.get(name) or late_shares.get(name)]
            parts.update({name: _read_part(files[name]) for name in wanted or files})
            sort_vectors([rows for part in parts.values() for rows in part.soft_labels.values()])
        sizes = [sum(c.size for c in part.cutters) for part in parts.values()]
        random = Random(f"{seed} {first_step}")
        cycles = {name: _cycle(part, words, first_person, random) for name, part in parts.items()}
        for number in count(first_step * batch_size):
            current = late_shares if number >= late_from * steps * batch_size else shares
            weights = [current.get(name, 0) for name in parts]
            (name,) = random.choices(list(parts), weights if any(weights) else sizes)
            yield make_example(parts[name], *next(cycles[name]), nlp, random)

    return read


@registry.schedules("spacy_stwr.Decay.v1")
def build_decay(rate: float, warmup: int, steps: int, first_step: int) -> Iterator[float]:
    """Rises for `warmup` steps, also after a resume, and falls to 0 at the end of the run."""
    for step in count(first_step):
        yield rate * min((step - first_step + 1) / warmup, 1) * max(1 - step / steps, 0.01)
