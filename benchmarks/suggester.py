"""The share of gold stretches that the suggester of configs/spancat.cfg offers exactly.

Usage: python benchmarks/suggester.py GOLD.jsonl
"""

import sys
from collections import Counter
from pathlib import Path

from spacy.util import load_config

import spacy_stwr
from spacy_stwr.pipeline.spancat.suggester import suggest_long

config = load_config(Path(__file__).parent.parent / "configs/spancat.cfg")
max_clauses = config["components"]["spancat"]["suggester"]["max_clauses"]
found, gold, candidates, tokens = Counter(), Counter(), 0, 0
for doc in spacy_stwr.read(sys.argv[1], spacy_stwr.load()):
    offered = set(suggest_long(doc, max_clauses=max_clauses))
    candidates, tokens = candidates + len(offered), tokens + len(doc)
    for span in doc.spans["stwr"]:
        gold.update([span.label_, "all"])
        found.update([span.label_, "all"] * ((span.start, span.end) in offered))
for name in sorted(gold):
    print(f"{name:14}{found[name] / gold[name]:.3f} of {gold[name]}")
print(f"{candidates / tokens:.2f} candidates a token")
