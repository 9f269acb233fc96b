"""The running mean of a neural engine's weights, over the last part of a run."""

import numpy
import safetensors.numpy
from thinc.api import SGD

from spacy_stwr.engines.protocol import Engine, Files

_COUNT = "count"


def _read_learnt(content: bytes) -> dict[str, numpy.ndarray]:
    """A file's real numbers. Of a table in 8 bits, these are its rows times their scales."""
    arrays = safetensors.numpy.load(content)
    if "scales" in arrays:
        return {"table": arrays["table"] * arrays["scales"]}
    return {key: array for key, array in arrays.items() if array.dtype.kind == "f"}


def add_to_average(average: bytes | None, files: Files) -> bytes:
    """The mean of the weights so far and of an engine's `files`, as a safetensors file."""
    means = safetensors.numpy.load(average) if average else {_COUNT: numpy.zeros(1, dtype=int)}
    means[_COUNT] = count = means[_COUNT] + 1
    for name in (name for name in files if name.endswith(".safetensors")):
        for key, array in _read_learnt(files[name]).items():
            mean = means.get(f"{name}/{key}", array).astype(numpy.float32)
            means[f"{name}/{key}"] = (mean + (array - mean) / count).astype(numpy.float16)
    return safetensors.numpy.save(means)


def apply_average(average: bytes, engine: Engine) -> None:
    """Replace the engine's weights by the mean."""
    means, files = safetensors.numpy.load(average), engine.to_files()
    for name in (name for name in files if name.endswith(".safetensors")):
        arrays = safetensors.numpy.load(files[name])
        for key, array in _read_learnt(files[name]).items():
            arrays[key] = means[f"{name}/{key}"].astype(array.dtype)
        if "scales" in arrays:
            arrays["scales"] = numpy.ones_like(arrays["scales"])
        files[name] = safetensors.numpy.save(arrays)
    engine.from_files(files)
    # A step without gradients changes no weight, and makes the tagger export itself again.
    engine.finish_update(SGD(0.0))
