"""Time `annotate` on a CSV of 5,000 one-sentence rows, in processor seconds. For Linux.

Usage: python benchmarks/rows.py BOOK [COMMAND...]

Each COMMAND is the `spacy-stwr` of another install, which is timed side by side with this one.
"""

import csv
import os
import subprocess
import sys
from itertools import cycle, islice, pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from spacy_stwr.formats import read_records
from spacy_stwr.german.sentences import find_sentence_starts
from spacy_stwr.german.words import split_words

ROWS, ROUNDS = 5000, 3


def run(call, table):
    process = subprocess.Popen([*call, table, "--to", "jsonl"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, call
    return usage.ru_utime + usage.ru_stime


words = split_words("\n\n".join(record.text for record in read_records(Path(sys.argv[1]))))
extents = (words.characters(*pair) for pair in pairwise(find_sentence_starts(words)))
sentences = (" ".join(words.text[start:end].split()) for start, end in extents)
own = [sys.executable, "-m", "spacy_stwr", "annotate"]
calls = {"with characters": own, "without": [*own, "--no-characters"]}
calls |= {command: [command, "annotate"] for command in sys.argv[2:]}
with TemporaryDirectory() as folder:
    with (table := Path(folder, "rows.csv")).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(islice(cycle(sentences), ROWS))])
    rounds = [[run(call, table) for call in calls.values()] for _ in range(ROUNDS)]
for name, seconds in zip(calls, zip(*rounds, strict=True), strict=True):
    print(f"{name}: {median(seconds):.1f} s")
