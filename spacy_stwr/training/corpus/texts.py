"""Convert the train books of a collection into plain texts, for a teacher to label."""

from pathlib import Path

from spacy_stwr.formats import write_records
from spacy_stwr.schema import Record
from spacy_stwr.training.corpus.download import Entry, verify
from spacy_stwr.training.corpus.novels import read_book


def convert_texts(entries: list[Entry], folder: Path, output: Path) -> None:
    """Write `output`/PART/BOOK.jsonl. A split list without parts holds fiction."""
    verify(entries, folder)
    for entry in (entry for entry in entries if entry.split == "train"):
        book = Record(Path(entry.path).stem, read_book(folder / entry.local))
        write_records([book], output / (entry.part or "fiction") / f"{book.id}.jsonl")
