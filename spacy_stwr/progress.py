"""Lets a caller watch an engine work through one long document."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[int, int], None]

_WATCHER: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def reporting(watcher: Watcher | None) -> Iterator[None]:
    """Within the block, `watcher` gets (done, total) for the document in hand."""
    token = _WATCHER.set(watcher)
    try:
        yield
    finally:
        _WATCHER.reset(token)


def report(done: int, total: int) -> None:
    if watcher := _WATCHER.get():
        watcher(done, total)
