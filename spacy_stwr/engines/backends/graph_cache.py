"""Keep the encoder's 8-bit graph between runs."""

import hashlib
from collections.abc import Callable
from pathlib import Path

from spacy_stwr.environment import CACHE_VARIABLE, find_cache
from spacy_stwr.errors import PipelineError
from spacy_stwr.locks import locked


def find_graph(identity: bytes, build: Callable[[], bytes]) -> Path:
    """The file of the graph that `identity` stands for. One process builds it while others wait."""
    cache = find_cache()
    path = cache / f"encoder-{hashlib.sha256(identity).hexdigest()[:16]}.onnx"
    if path.exists():
        return path
    try:
        cache.mkdir(parents=True, exist_ok=True)
        advice = f"Set {CACHE_VARIABLE} to a folder on a local drive."
        with locked(path.with_suffix(".lock"), path, advice):
            if not path.exists():
                path.with_suffix(".part").write_bytes(build())
                path.with_suffix(".part").replace(path)
    except OSError as error:
        raise PipelineError(
            f"{cache}: cannot store the 8-bit encoder ({error.strerror}). "
            f"Set {CACHE_VARIABLE} to a folder with 200 MB free."
        ) from error
    return path
