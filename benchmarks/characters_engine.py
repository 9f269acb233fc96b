"""Score the characters on a slow engine's stretches, without running it on whole novels.

Usage: python benchmarks/characters_engine.py assets/novels/test transformer

The engine reads each labelled range. The rest of the novel keeps the stretches of `compact`.
"""

import sys
from dataclasses import replace
from pathlib import Path

import spacy_stwr
from spacy_stwr.evaluation.characters import CharacterComparison, CharacterScores
from spacy_stwr.evaluation.report import format_table
from spacy_stwr.formats import find_files, read_records
from spacy_stwr.loading import load_characters
from spacy_stwr.records import get_stretches, to_doc, to_record
from spacy_stwr.schema import ROLES, Record

fast, slow = (spacy_stwr.load(name, characters=False) for name in ("compact", sys.argv[2]))
characters, scores = load_characters("compact"), CharacterScores()
for gold in (record for path in find_files(Path(sys.argv[1])) for record in read_records(path)):
    ((start, end),) = gold.checked
    stretches = [
        s for s in get_stretches(fast(gold.text)) if s.end_char <= start or s.start_char >= end
    ]
    for s in get_stretches(slow(gold.text[start:end])):
        links = {role: [(a + start, b + start) for a, b in s.links(role)] for role in ROLES}
        # Its utterances are counted backwards, so that they differ from those around them.
        place = {"start_char": s.start_char + start, "end_char": s.end_char + start}
        stretches.append(replace(s, **place, **links, utterance=-s.utterance))
    doc = characters(to_doc(Record(gold.id, gold.text, stretches), characters))
    scores.add(CharacterComparison(gold, to_record(doc)))
print(
    format_table([[name, *found.values()] for name, found in scores.describe()["scores"].items()])
)
