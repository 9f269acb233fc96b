"""Take a fair sample of unlabelled texts, in pieces."""

from pathlib import Path
from random import Random

from spacy_stwr.formats import read_records
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import Record
from spacy_stwr.training.sampling.passages import Cutter

# In words: long enough that its two cut ends hardly matter, short enough that a stop costs little.
_PIECE = 4000


def plan_pieces(paths: list[Path], *, words: int | None) -> list[Record]:
    """The texts in pieces, in a fixed random order, so that any first part is a fair sample."""
    random = Random(0)
    pieces = [
        Record(f"{record.id}:{start}", record.text[start:end])
        for path in paths
        for record in read_records(path)
        for start, end in Cutter(record).cut(_PIECE, random)
    ]
    random.shuffle(pieces)
    total = 0
    for count, piece in enumerate(pieces):
        if words is not None and total >= words:
            return pieces[:count]
        total += len(split_words(piece.text))
    return pieces
