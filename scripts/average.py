"""Average two checkpoints of one run of a neural engine. Tune the result afterwards.

Usage: python scripts/average.py PIPELINE PIPELINE OUTPUT
"""

import sys
from pathlib import Path

import safetensors.numpy
import spacy
from thinc.api import SGD


def read_arrays(content):
    arrays = safetensors.numpy.load(content)
    if "scales" in arrays:
        arrays |= {"table": arrays["table"] * arrays["scales"], "scales": arrays["scales"] ** 0}
    return arrays


first, second, output = map(Path, sys.argv[1:])
nlp = spacy.load(first)
engine = nlp.get_pipe("stwr_classifier").engine
files, others = engine.to_files(), spacy.load(second).get_pipe("stwr_classifier").engine.to_files()
for name in [
    name for name in files if name.endswith(".safetensors") and files[name] != others[name]
]:
    ours, theirs = read_arrays(files[name]), read_arrays(others[name])
    means = {k: ((v.astype("float32") + theirs[k]) / 2).astype(v.dtype) for k, v in ours.items()}
    files[name] = safetensors.numpy.save(means)
engine.from_files(files)
# A step without gradients changes no weight, and has the tagger exported anew.
engine.finish_update(SGD(0.0))
nlp.to_disk(output)
