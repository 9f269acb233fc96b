"""Convert the corpus into gold JSON Lines: a folder for each split, a file for each part."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from spacy_stwr.formats import read_records, write_records
from spacy_stwr.schema import SPEAKERS, TYPES, Record
from spacy_stwr.training.corpus.download import Entry, verify
from spacy_stwr.training.corpus.spacing import restore_spacing

# These whole texts link a stretch to the character's name, even where a pronoun is nearer.
# That contradicts the rest of the corpus, so their speakers count as unknown.
_OTHER_SPEAKERS = {f"rwz_full_digbib_{n}" for n in (1136, 1199, 3153, *range(5000, 5008))}


def _read_entry(entry: Entry, folder: Path) -> Iterator[Record]:
    for record in read_records(folder / entry.path):
        record.id, record.sections, record.source = Path(entry.path).stem, [], {}
        if record.id in _OTHER_SPEAKERS:
            record.annotated = tuple(layer for layer in record.annotated if layer != SPEAKERS)
        record.stretches = record.stretches or []
        # A part that is named for a type has no other labels, and a space around every token.
        if entry.part in TYPES:
            record.annotated = (entry.part,)
        yield restore_spacing(record) if entry.part in TYPES and entry.split == "train" else record


def convert(entries: list[Entry], folder: Path, output: Path) -> None:
    """Write `output`/SPLIT/PART.jsonl. Dev and test keep their text exactly."""
    verify(entries, folder)
    ordered = sorted(entries, key=lambda entry: (entry.split, entry.part))
    for (split, part), group in groupby(ordered, key=lambda entry: (entry.split, entry.part)):
        (output / split).mkdir(parents=True, exist_ok=True)
        records = (record for entry in group for record in _read_entry(entry, folder))
        write_records(records, output / split / f"{part}.jsonl")
