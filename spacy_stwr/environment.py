"""The environment variables that keep our dependencies quiet, and the folder of our cache.

The package imports this module before any library, because they read their variables only once.
A variable that the user has set stays as it is.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

CACHE_VARIABLE = "SPACY_STWR_CACHE"

# Otherwise ONNX Runtime reports to Microsoft and stores a device id in the user's home, and the
# model hub's client describes the machine in each request.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def find_cache() -> Path:
    """The folder for what we keep between runs. It may not exist yet."""
    if chosen := os.environ.get(CACHE_VARIABLE):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "spacy-stwr")


def count_threads() -> int:
    """The first number of OMP_NUM_THREADS, which may be a list, or 0 if it has none."""
    first = os.getenv("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return int(first) if first.isdecimal() else 0


@contextmanager
def setting_variable(name: str, value: str) -> Iterator[None]:
    """Within the block, this process and those that it starts have the variable."""
    before, os.environ[name] = os.environ.get(name), value
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before
