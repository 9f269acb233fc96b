"""Average checkpoints of a neural engine that go back to one run. Tune the result afterwards.

A pipeline that is named twice counts twice, and a single one is copied.

Usage: python scripts/average.py PIPELINE... OUTPUT
"""

import sys
from pathlib import Path

import numpy
import safetensors.numpy
import spacy
from thinc.api import SGD


def read_arrays(content):
    arrays = safetensors.numpy.load(content)
    if "scales" in arrays:
        arrays |= {"table": arrays["table"] * arrays["scales"], "scales": arrays["scales"] ** 0}
    return arrays


first, *later, output = map(Path, sys.argv[1:])
nlp = spacy.load(first)
engine = nlp.get_pipe("stwr_classifier").engine
files = engine.to_files()
others = [spacy.load(path).get_pipe("stwr_classifier").engine.to_files() for path in later]
for name in files:
    if name.endswith(".safetensors") and any(files[name] != other[name] for other in others):
        versions = [read_arrays(own[name]) for own in (files, *others)]
        means = {
            key: numpy.mean([own[key] for own in versions], 0, "float32").astype(array.dtype)
            for key, array in versions[0].items()
        }
        files[name] = safetensors.numpy.save(means)
engine.from_files(files)
# A step without gradients changes no weight, and has the tagger exported anew.
engine.finish_update(SGD(0.0))
nlp.to_disk(output)
