"""Lets a caller watch an engine work through one long document."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Callback = Callable[[int, int], None]

_CALLBACK: ContextVar[Callback | None] = ContextVar("progress", default=None)


@contextmanager
def reporting(callback: Callback | None) -> Iterator[None]:
    """Within the block, `callback` gets (done, total) for the document in hand."""
    token = _CALLBACK.set(callback)
    try:
        yield
    finally:
        _CALLBACK.reset(token)


def report(done: int, total: int) -> None:
    if callback := _CALLBACK.get():
        callback(done, total)
