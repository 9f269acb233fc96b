"""How far direct speech agrees with »…« in a novel that sets all its dialogue so.

Usage: python benchmarks/marks.py BOOK [ENGINE]
BOOK may also be the result of `annotate`, whose stretches are then taken as they are.
"""

import sys
from itertools import pairwise
from pathlib import Path

import numpy

import spacy_stwr
from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.formats import read_records
from spacy_stwr.records import get_stretches

book, *engine = sys.argv[1:]
(record,) = read_records(Path(book))
stretches = (
    record.stretches or get_stretches(spacy_stwr.load(*engine, characters=False)(record.text)) or []
)
tokens = Comparison(record)
direct = tokens.cover(stretch for stretch in stretches if stretch.type == "direct")
characters = numpy.array([record.text[start] for start in tokens.starts])
(marks,) = numpy.isin(characters, ["»", "«"]).nonzero()
inside = numpy.zeros(len(characters), dtype=bool)
for mark, following in pairwise(marks):
    inside[mark : following + 1] |= characters[mark] == "»"
print(f"called direct inside »…«: {direct[inside].mean():.1%} of {inside.sum()} tokens")
print(f"called direct outside:    {direct[~inside].mean():.1%} of {(~inside).sum()} tokens")
