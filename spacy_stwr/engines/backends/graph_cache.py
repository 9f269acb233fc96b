"""Keep the encoder's 8-bit graph between runs."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from spacy_stwr.errors import PipelineError

CACHE_VARIABLE = "SPACY_STWR_CACHE"


def find_graph(identity: bytes, build: Callable[[], bytes]) -> Path:
    """The file of the graph that `identity` stands for. One process builds it while others wait."""
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "spacy-stwr")
    cache = Path(os.environ.get(CACHE_VARIABLE) or default)
    path = cache / f"encoder-{hashlib.sha256(identity).hexdigest()[:16]}.onnx"
    if path.exists():
        return path
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                path.with_suffix(".part").write_bytes(build())
                path.with_suffix(".part").replace(path)
    except OSError as error:
        raise PipelineError(
            f"{cache}: cannot store the 8-bit encoder ({error.strerror}). "
            f"Set {CACHE_VARIABLE} to a folder with 200 MB free."
        ) from error
    return path
