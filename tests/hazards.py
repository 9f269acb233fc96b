"""Last steps for the batch runner's tasks that go wrong on purpose. Workers import them."""

import os
import signal


def die_at(word, marker, records):
    """Kill this worker at a text with the word: once if there is a marker file, else always."""
    if any(word in record.text for record in records) and not (marker and marker.exists()):
        if marker:
            marker.write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGKILL)
    return [record.id for record in records]


def fail_at(word, records):
    if any(word in record.text for record in records):
        raise KeyError(word)
    return [record.id for record in records]


def count_loads():
    from spacy_stwr.cli.batch.annotator import _load

    return _load.cache_info().misses
