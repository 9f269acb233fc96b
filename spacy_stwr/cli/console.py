"""Standard error: messages, and a progress bar for long work."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)


def describe(error: BaseException) -> str:
    """An error's message, in the form "file: cause" if the operating system raised it."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def print_note(message: str) -> None:
    """Write one line to standard error, above the progress bar if there is one."""
    print(" ".join(message.splitlines()), file=sys.stderr, flush=True)


def print_error(message: str) -> None:
    print_note(f"error: {message}")


@contextmanager
def progress_bar(
    description: str, *, show: bool = True
) -> Iterator[Callable[[float, float], None]]:
    """Yield a function that takes (done, total). The bar shows only in a terminal.

    It is gone when the block ends, so print results after the block.
    """
    if not (show and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    with bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
