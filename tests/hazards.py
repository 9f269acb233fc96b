"""Last steps for the batch runner's tasks that go wrong on purpose. Workers import them."""

import os
import signal
import warnings

from spacy_stwr.errors import StwrWarning


def die_at(word, marker, records):
    """Kill this worker at a text with the word: once if there is a marker file, else always."""
    if any(word in record.text for record in records) and not (marker and marker.exists()):
        if marker:
            marker.write_text(str(os.getpid()))
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    return [record.id for record in records]


def fail_at(word, records):
    if any(word in record.text for record in records):
        raise KeyError(word)
    return [record.id for record in records]


def exhaust_memory(records):
    raise RuntimeError("[ONNXRuntimeError] : 6 : RUNTIME_EXCEPTION : std::bad_alloc")


def warn_at(word, records):
    for record in records:
        if word in record.text:
            warnings.warn(StwrWarning(f"{record.id}: odd"), stacklevel=1)
    return [record.id for record in records]


def count_loads():
    from spacy_stwr.cli.batch.annotator import _load

    return _load.cache_info().misses
