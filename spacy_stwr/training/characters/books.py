"""Gold texts with the stretches that an engine finds in them, whole or in part."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from spacy.language import Language

from spacy_stwr.cast import MENTIONS
from spacy_stwr.characters.text import Text
from spacy_stwr.corrections.manual import find_language_model
from spacy_stwr.errors import InputError
from spacy_stwr.formats import find_files, read_records, write_records
from spacy_stwr.german.words import split_words
from spacy_stwr.records import get_stretches
from spacy_stwr.schema import ROLES, Extent, Record, Stretch
from spacy_stwr.training.gold import as_model_labelled, filter_gold


def _cut(stretches: list[Stretch], start: int, end: int) -> list[Stretch]:
    def moved(extents: list[Extent]) -> list[Extent]:
        return [(a - start, b - start) for a, b in extents if start <= a and b <= end]

    kept = []
    for stretch in stretches:
        for first, last in moved([(stretch.start_char, stretch.end_char)]):
            kept.append(replace(stretch, start_char=first, end_char=last))
            for role in ROLES:
                setattr(kept[-1], role, moved(stretch.links(role)))
    return kept


@dataclass
class Book:
    """A text of any length. `golds` has a document for each of its labelled passages."""

    golds: list[Record]
    stretches: list[Stretch]

    @cached_property
    def text(self) -> Text:
        return Text(split_words(self.golds[0].text))

    def cut(self, gold: Record, start: int, end: int) -> "Book":
        """The paragraphs that a range of characters touches, with one passage's labels."""
        text, gap = gold.text, "\n\n" if "\n\n" in gold.text else "\n"
        start, end = text.rfind(gap, 0, max(start, 0)) + 1, text.find(gap, end) + 1 or len(text)
        checked = gold.checked and [(a - start, b - start) for a, b in gold.checked]
        stretches = _cut(gold.stretches or [], start, end)
        part = replace(gold, text=text[start:end], stretches=stretches, checked=checked)
        if nouns := gold.meta.get(MENTIONS):
            part.meta = gold.meta | {MENTIONS: [(a - start, b - start, id) for a, b, id in nouns]}
        return Book([part], _cut(self.stretches, start, end))


def take_gold(file: Path, records: list[Record]) -> list[Record]:
    return filter_gold((file, record) for record in records)


def take_model_labels(file: Path, records: list[Record]) -> list[Record]:
    if other := next((record for record in records if not find_language_model(record)), None):
        raise InputError(
            f"{file}: document {other.id!r} was not labelled by a language model. "
            "Use the JSON Lines output of `annotate --llm`."
        )
    return list(map(as_model_labelled, records))


def read_books(
    path: Path, nlp: Language, cache: Path, take: Callable[[Path, list[Record]], list[Record]]
) -> Iterator[Book]:
    """Read the texts of a file or folder. Their stretches are cached for the next run."""
    files = find_files(path) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path}: this folder contains no texts to train on.")
    for file in files:
        texts: dict[str, list[Record]] = {}
        for gold in take(file, [record for record in read_records(file) if record.text.strip()]):
            texts.setdefault(gold.text, []).append(gold)
        digest = hashlib.sha256("\0".join(texts).encode())
        kept = cache / f"{file.stem}-{digest.hexdigest()[:12]}.jsonl"
        if not kept.exists():
            write_records((Record("", d.text, get_stretches(d)) for d in nlp.pipe(texts)), kept)
        for (text, golds), found in zip(texts.items(), read_records(kept), strict=True):
            if found.stretches:
                yield Book([replace(gold, text=text) for gold in golds], found.stretches)
