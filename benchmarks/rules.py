"""What each of the decoder's rules is worth to an engine: F1 with the rule less F1 without it.

Usage: python benchmarks/rules.py ENGINE GOLD...
Each GOLD is a file or a folder, and is scored by itself.
"""

import sys
from dataclasses import replace
from pathlib import Path

import spacy_stwr
from spacy_stwr.cli.evaluate import read_all_gold
from spacy_stwr.decoding.settings import Rules
from spacy_stwr.decoding.stretches import find_stretches
from spacy_stwr.evaluation.scores import EXACT_SPAN, SPAN, tally
from spacy_stwr.formats import ReadOptions
from spacy_stwr.schema import SPEAKERS, TYPES
from spacy_stwr.training.tuning import predict_samples

SHOWN = (*TYPES, SPAN, EXACT_SPAN, SPEAKERS)
# A value of 0 switches these off.
RULES = ("doubt", "trust", "inner_speech", "edge_at_paragraph")

engine, *golds = sys.argv[1:]
nlp = spacy_stwr.load(engine, characters=False)
classifier = nlp.get_pipe("stwr_classifier")


def score(samples, **changes):
    decoding = replace(classifier.decoding, rules=replace(classifier.decoding.rules, **changes))
    scores = tally((s.gold, find_stretches(s.words, s.prediction, decoding)) for s in samples)
    return {name: scores[name].f1 for name in SHOWN if name in scores}


for gold in golds:
    samples = predict_samples(read_all_gold([Path(gold)], ReadOptions()), nlp, classifier.engine)
    plain = score(samples)
    print(f"\n{gold}\n{'':20}" + "".join(f"{name:>16}" for name in plain))
    print(f"{'as it is':20}" + "".join(f"{f1:16.3f}" for f1 in plain.values()))
    for rule in RULES:
        ruled, free = (score(samples, **{rule: value}) for value in (getattr(Rules, rule), 0))
        print(f"{rule:20}" + "".join(f"{ruled[name] - free[name]:+16.3f}" for name in plain))
