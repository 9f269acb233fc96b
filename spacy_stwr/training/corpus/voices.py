"""Join the novels with our labels of the text outside quotation marks (corpus/README.md)."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy

from spacy_stwr.decoding.extents import find_runs
from spacy_stwr.formats import write_records
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import DIRECT, FREE_INDIRECT, Extent, Record, Stretch, in_text_order
from spacy_stwr.training.corpus.download import Entry, verify
from spacy_stwr.training.corpus.novels import SPLITS, read_labels, read_novel
from spacy_stwr.training.corpus.quotations import find_speeches, label_excerpts

# In characters: what an engine reads on either side of a labelled range.
_CONTEXT = 20_000
# The labels say nothing of what lies in a match, searched from the start of their range.
_QUOTED = re.compile("»[^»«]*«|„[^„“]*“")
_UNDECIDED = "undecided"


def _keep_to_the_known(record: Record, unknown: list[Extent]) -> None:
    """For scoring: only what is neither quoted nor undecided is checked."""
    known = numpy.zeros(len(record.text), dtype=bool)
    known[slice(*(record.checked or [])[0])] = True
    for extent in unknown:
        known[slice(*extent)] = False
    record.checked = find_runs(known, threshold=1)
    record.stretches = [
        Stretch(s.start_char + start, s.start_char + end, s.type)
        for s in record.stretches or ()
        for start, end in find_runs(known[s.start_char : s.end_char], threshold=1)
    ]


def _add_quotations(record: Record, quoted: list[Extent], undecided: list[Extent]) -> None:
    """For training: a quotation is direct where it is plainly speech, and else unknown."""
    words = split_words(record.text)
    found = (words.characters(*extent) for extent in find_speeches(words))
    speeches = [(a, b) for a, b in found if any(start <= a and b <= end for start, end in quoted)]
    unknown = [*undecided, *sorted(set(quoted) - set(speeches))]
    record.stretches = in_text_order(
        [
            *(record.stretches or ()),
            *(Stretch(*extent, DIRECT) for extent in speeches),
            *(Stretch(*extent, DIRECT, other_types=(FREE_INDIRECT,)) for extent in unknown),
        ]
    )


def _read_range(novel: Record, path: Path, split: str) -> Record:
    labels = read_labels(novel, path)
    origin = max(labels["range"][0] - _CONTEXT, 0)
    start, end = (place - origin for place in labels["range"])
    record = Record(path.stem, novel.text[origin : origin + end + _CONTEXT])
    record.annotated, record.checked = (DIRECT, FREE_INDIRECT), [(start, end)]
    spans = [(s["span"][0] - origin, s["span"][1] - origin, s["type"]) for s in labels["stretches"]]
    record.stretches = [Stretch(a, b, name) for a, b, name in spans if name != _UNDECIDED]
    undecided = [(a, b) for a, b, name in spans if name == _UNDECIDED]
    quoted = [match.span() for match in _QUOTED.finditer(record.text, start, end)]
    if split == "train":
        _add_quotations(record, quoted, undecided)
    else:
        _keep_to_the_known(record, quoted + undecided)
    return record


def convert_voices(entries: list[Entry], folder: Path, output: Path, *, labels: Path) -> None:
    """Write `output`/SPLIT.jsonl, and from the train novels also chosen.jsonl and marked.jsonl."""
    verify(entries, folder)

    def read(split: str) -> Iterator[Record]:
        for entry in (entry for entry in entries if entry.split == split):
            yield Record(Path(entry.path).stem, read_novel(folder / entry.local))

    for name, split, suffix in [*((s, s, "?") for s in SPLITS), ("chosen", "train", "-*")]:
        ranges = (
            _read_range(novel, path, split)
            for novel in read(split)
            for path in sorted((labels / "voices").glob(f"{novel.id}{suffix}.json"))
        )
        write_records(ranges, output / f"{name}.jsonl")
    excerpts = (excerpt for novel in read("train") for excerpt in label_excerpts(novel))
    write_records(excerpts, output / "marked.jsonl")
