"""Say which of the decoder's optional rules a trained pipeline keeps. Tune it afterwards.

Usage: python scripts/set_rules.py PIPELINE RULE[=VALUE]...
The others are switched off. benchmarks/rules.py names the rules, and measures them.
"""

import sys
from dataclasses import asdict, replace
from pathlib import Path

import spacy

from spacy_stwr.decoding.settings import IDLE, Rules

pipeline, *rules = sys.argv[1:]
kept = {
    name: float(value) if value else getattr(Rules, name)
    for name, _, value in (rule.partition("=") for rule in rules)
}
classifier = spacy.load(pipeline).get_pipe("stwr_classifier")
classifier.weights.decoding = asdict(replace(classifier.decoding, rules=Rules(**IDLE | kept)))
classifier.to_disk(Path(pipeline) / "stwr_classifier")
