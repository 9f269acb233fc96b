"""Take a fair sample of unlabelled texts, in portions."""

from pathlib import Path
from random import Random

from spacy_stwr.formats import read_records
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import Record
from spacy_stwr.training.sampling.passages import Cutter

# In words: long enough that its two cut ends hardly matter, short enough that a stop costs little.
_PORTION = 4000


def plan_portions(paths: list[Path], *, words: int | None) -> list[Record]:
    """The texts in portions, in a fixed random order, so that any first part is a fair sample."""
    random = Random(0)
    portions = [
        Record(f"{record.id}:{start}", record.text[start:end])
        for path in paths
        for record in read_records(path)
        for start, end in Cutter(Record(record.id, record.text)).cut(_PORTION, random)
    ]
    random.shuffle(portions)
    total = 0
    for count, portion in enumerate(portions):
        if words is not None and total >= words:
            return portions[:count]
        total += len(split_words(portion.text))
    return portions
