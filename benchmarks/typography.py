"""Score an engine on gold texts that are set in other ways.

Usage: python benchmarks/typography.py GOLD.jsonl [ENGINE]
"""

import re
import sys
import unicodedata
from functools import partial
from pathlib import Path

import spacy_stwr
from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.evaluation.scores import tally
from spacy_stwr.formats import read_records
from spacy_stwr.german.words import split_words
from spacy_stwr.records import get_stretches
from spacy_stwr.training.sampling.editing import edit


def marks(double, single, text):
    words = split_words(text)
    for index in ((words.opens | words.closes) & ~words.is_implied).nonzero()[0]:
        glyphs = single if words.single[index] else double
        yield *words.characters(index, index + 1), glyphs[int(words.closes[index])]


def substitute(pattern, replace, text):
    return [(*match.span(), replace(match[0])) for match in re.finditer(pattern, text)]


def wrap(text):
    return [(*match.span(1), "\r\n") for match in re.finditer(r".{55,}?\S( )(?=\S)", text)]


SETTINGS = {
    "as it is": lambda text: [],
    "Swiss marks": partial(marks, "«»", "‹›"),
    "English marks": partial(marks, "“”", "‘’"),
    "straight marks": partial(marks, '""', "''"),
    "long s": partial(substitute, r"s(?=[a-zäöü])", lambda s: "ſ"),
    "NFD": partial(substitute, "[äöüÄÖÜ]", partial(unicodedata.normalize, "NFD")),
    "hard wraps": wrap,
    "no marks": partial(marks, ["", ""], ["", ""]),
}

gold, *engine = sys.argv[1:]
nlp, records = spacy_stwr.load(*engine, characters=False), list(read_records(Path(gold)))
print(f"{'setting':16}direct  indirect")
for name, edits in SETTINGS.items():
    changed = [edit(record, list(edits(record.text))) for record in records]
    scores = tally((Comparison(r), get_stretches(nlp(r.text))) for r in changed)
    print(f"{name:16}{scores['direct'].f1:.3f}   {scores['indirect'].f1:.3f}")
