"""What stwr_characters adds to `compact`, in processor time and in peak memory. For Linux.

Usage: python benchmarks/characters_speed.py BOOK
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import spacy_stwr
from spacy_stwr.formats import read_records


def find_peak(*flags):
    call = [sys.executable, "-m", "spacy_stwr", "annotate", sys.argv[1], "--to", "jsonl", *flags]
    _, status, usage = os.wait4(subprocess.Popen(call, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0, call
    return usage.ru_maxrss / 1024


def time_both(text):
    """The seconds of the stretches, and those of the characters."""
    start = time.process_time()
    doc = nlp(text, disable=["stwr_characters"])
    middle = time.process_time()
    nlp.get_pipe("stwr_characters")(doc)
    return middle - start, time.process_time() - middle


# The commands go first, since a child's peak memory starts from its parent's size.
without, both = find_peak("--no-characters"), find_peak()
print(f"memory: {both:.0f} MB, and {without:.0f} MB without characters")
text = "\n\n".join(record.text for record in read_records(Path(sys.argv[1])))
nlp = spacy_stwr.load()
nlp("»Komm«, sagte Anna.")
# The mean of all tenths: one alone is too short to time, and may have more or less speech.
size = len(text) // 10
tenth = sum(time_both(text[n * size : (n + 1) * size])[1] for n in range(10)) / 10
stretches, characters = time_both(text)
print(f"time: {characters:.1f} s, {characters / stretches:.2f} of compact's {stretches:.1f} s")
print(f"ten times the text: {characters / tenth:.1f} times the time")
