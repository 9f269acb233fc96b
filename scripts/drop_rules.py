"""Switch off some of the decoder's rules in a trained pipeline. Tune it afterwards.

Usage: python scripts/drop_rules.py PIPELINE RULE...
benchmarks/rules.py names the rules, and measures them.
"""

import sys
from dataclasses import asdict, replace
from pathlib import Path

import spacy

from spacy_stwr.decoding.settings import IDLE

pipeline, *rules = sys.argv[1:]
classifier = spacy.load(pipeline).get_pipe("stwr_classifier")
kept = replace(classifier.decoding.rules, **{rule: IDLE[rule] for rule in rules})
classifier.weights.decoding = asdict(replace(classifier.decoding, rules=kept))
classifier.to_disk(Path(pipeline) / "stwr_classifier")
