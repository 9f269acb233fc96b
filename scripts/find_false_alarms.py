"""Keep the passages of gold where an engine finds free indirect and the labels have none.

The result is the same gold with only those passages checked, for a stage of training to read.

Usage: python scripts/find_false_alarms.py ENGINE GOLD OUTPUT
"""

import sys
from dataclasses import replace
from pathlib import Path

import spacy_stwr
from spacy_stwr.formats import read_records, write_records
from spacy_stwr.records import get_stretches
from spacy_stwr.schema import FREE_INDIRECT

# In characters: what is kept on either side, and the length below which a find does not count.
MARGIN, SHORTEST = 380, 60


def find_passages(gold, found):
    passages = []
    for stretch in found:
        start, end = stretch.start_char, stretch.end_char
        is_labelled = any(s.start_char < end and start < s.end_char for s in gold.stretches)
        if stretch.type != FREE_INDIRECT or is_labelled or end - start < SHORTEST:
            continue
        start, end = max(start - MARGIN, 0), min(end + MARGIN, len(gold.text))
        if passages and start <= passages[-1][1]:
            start = passages.pop()[0]
        passages.append((start, end))
    return passages


engine, source, output = sys.argv[1:]
nlp = spacy_stwr.load(engine, characters=False)
records = (
    replace(gold, checked=find_passages(gold, get_stretches(nlp(gold.text))))
    for gold in read_records(Path(source))
)
write_records((record for record in records if record.checked), Path(output))
