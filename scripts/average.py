"""Average two checkpoints of one run of configs/transformer.cfg. Tune the result afterwards.

Usage: python scripts/average.py PIPELINE PIPELINE OUTPUT
"""

import sys
from pathlib import Path

import safetensors.numpy
import spacy
from thinc.api import SGD

from spacy_stwr.engines.storage import read_files

first, second, output = map(Path, sys.argv[1:])
files, others = (read_files(path / "stwr_classifier") for path in (first, second))
for name in ("adapter.safetensors", "tagger.safetensors", "heads.safetensors"):
    ours, theirs = safetensors.numpy.load(files[name]), safetensors.numpy.load(others[name])
    means = {k: ((v.astype("float32") + theirs[k]) / 2).astype(v.dtype) for k, v in ours.items()}
    files[name] = safetensors.numpy.save(means)
nlp = spacy.load(first)
engine = nlp.get_pipe("stwr_classifier").weights.engine
engine.from_files(files)
# A step without gradients changes no weight, and has the tagger exported anew.
engine.finish_update(SGD(0.0))
nlp.to_disk(output)
