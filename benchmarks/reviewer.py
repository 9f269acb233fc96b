"""How many wrong characters a reviewer removes who looks at a tenth of the speeches.

Usage: python benchmarks/reviewer.py GOLD_FOLDER [ENGINE]
The reviewer is simulated. In each novel, it goes where `review` leads, least sure first, and sets
the character and addressee from gold. It passes over speeches that have no gold.
"""

import sys
from dataclasses import replace
from pathlib import Path

from spacy_stwr.cli.batch.annotator import Annotator
from spacy_stwr.evaluation.characters import Attributed
from spacy_stwr.formats import find_files, read_records
from spacy_stwr.loading import load_built_in
from spacy_stwr.review.checking import find_doubts
from spacy_stwr.review.draft import Draft
from spacy_stwr.review.stretch_edits import SetPeople
from spacy_stwr.schema import CAST_LAYERS, CHARACTERS, DIRECT

SHARE, TARGET = 0.1, 0.35


def list_speeches(scored):
    return [(g, ours) for g, ours in scored.pairs if g.type == DIRECT and len(g.characters) == 1]


def count_errors(gold, record):
    scored = Attributed(gold, record)
    speeches = list_speeches(scored)
    return sum(not (ours and scored.agree(ours.characters, g.characters)) for g, ours in speeches)


def review(gold, draft):
    """Correct the draft, and return the number of speeches and of those that were shown."""
    scored = Attributed(gold, draft.version.record)
    speeches = list_speeches(scored)
    truths = {ours.extent: theirs for theirs, ours in speeches if ours}
    ids = {theirs: ours for ours, theirs in scored.matches.items()}
    names = {character.id: character.name for character in gold.cast}
    for _ in range(shown := round(SHARE * len(speeches))):
        record, levels, _ = draft.version
        doubts = ((n, record.stretches[n]) for n in find_doubts(record, levels)[CHARACTERS])
        index, stretch = next(d for d in doubts if d[1].type == DIRECT and d[1].extent in truths)
        for layer in CAST_LAYERS:
            for id in getattr(truths[stretch.extent], layer)[:1]:
                # Someone whom the page's cast lacks is typed in.
                who = {"ids": [ids[id]]} if id in ids else {"name": names[id]}
                edit = SetPeople(kind="people", index=index, layer=layer, **who)
                draft.go_to(draft.try_edit(edit))
    return len(speeches), shown


folder, engine = [*sys.argv[1:], "compact"][:2]
make_mender = load_built_in(engine).make_mender
rows = []
print(f"{'':12}speeches   shown  errors    left")
for gold in (record for path in find_files(Path(folder)) for record in read_records(path)):
    (record,) = Annotator(engine)([replace(gold, stretches=None, cast=None, checked=None)])
    draft = Draft(record, make_mender)
    counts = review(gold, draft)
    rows.append([*counts, count_errors(gold, record), count_errors(gold, draft.version.record)])
    print(f"{gold.id:12}", *(f"{number:7}" for number in rows[-1]))
totals = list(map(sum, zip(*rows, strict=True)))
print(f"{'all':12}", *(f"{number:7}" for number in totals))
print(f"errors removed: {1 - totals[3] / totals[2]:.1%} (the target is {TARGET:.0%})")
