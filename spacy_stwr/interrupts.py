"""Ctrl-C ends the command without a traceback, even while spaCy is still being imported.

The package imports this module before spaCy. Only the command is affected.
"""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath

INTERRUPTED = 130


def _is_command() -> bool:
    if sys.argv[:1] == ["-m"]:  # Python is still looking for the module, so only this names it.
        return sys.orig_argv[-len(sys.argv)].removeprefix("-m") == __package__
    return bool(sys.argv) and PurePath(sys.argv[0]).stem == "spacy-stwr"


def _end_at_once(number: int, frame: object) -> None:
    os._exit(INTERRUPTED)


def was_interrupted(error: BaseException | None) -> bool:
    """A library that Ctrl-C stops while it is imported may raise an error of its own instead."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


@contextmanager
def cleaning_up() -> Iterator[None]:
    """Within the block, Ctrl-C raises KeyboardInterrupt, so that temporary files are removed."""
    if signal.getsignal(signal.SIGINT) is not _end_at_once:
        yield
        return
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, _end_at_once)


# A shell makes its background jobs ignore the signal, and we do not change that.
if _is_command() and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
    signal.signal(signal.SIGINT, _end_at_once)
