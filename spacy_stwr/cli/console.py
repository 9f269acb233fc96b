"""Print messages and progress bars to standard error."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from spacy_stwr.errors import StwrWarning
from spacy_stwr.formats.display.controls import escape_controls
from spacy_stwr.progress import reporting


def describe(error: BaseException) -> str:
    """An error's message, in the form "file: cause" if the operating system raised it."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def print_note(message: str) -> None:
    """Write one line to standard error, above the progress bar if there is one."""
    print(escape_controls(" ".join(message.splitlines())), file=sys.stderr, flush=True)


def print_error(message: str) -> None:
    print_note(f"error: {message}")


def print_warning(message: str) -> None:
    print_note(f"warning: {message}")


@contextmanager
def redirect_warnings(receive: Callable[[str], None]) -> Iterator[None]:
    """Within the block, `receive` gets the message of each StwrWarning, once."""
    seen: set[str] = set()
    show_other = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if not issubclass(category, StwrWarning):
            show_other(message, category, *place, **more)
        elif str(message) not in seen:
            seen.add(str(message))
            receive(str(message))

    with warnings.catch_warnings(action="always", category=StwrWarning):
        warnings.showwarning = show
        yield


class ProgressBar:
    """Call it with (done, total). It shows nothing unless standard error is a terminal."""

    def __init__(self, description: str) -> None:
        self._display = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
            TimeRemainingColumn(),
            console=Console(file=sys.stderr, soft_wrap=True),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
            speed_estimate_period=600,
        )
        self._task = self._display.add_task(description, total=1)

    def __call__(self, done: float, total: float) -> None:
        self._display.update(self._task, completed=done, total=total)

    def part(self, weight: float) -> Callable[[float], None]:
        """Return a callback for a task that fills `weight` of the bar. It takes the share done."""
        reached = 0.0

        def report(share: float) -> None:
            nonlocal reached
            if share > reached:
                self._display.advance(self._task, weight * (share - reached))
                reached = share

        return report

    @contextmanager
    def tracking(self, weight: float) -> Iterator[None]:
        """Show the progress of annotating one document, which fills `weight` of the bar."""
        report = self.part(weight)
        with reporting(lambda done, total: report(done / max(total, 1))):
            yield
        report(1)

    def show(self, visible: bool) -> None:
        if sys.stderr.isatty():
            (self._display.start if visible else self._display.stop)()

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Hide the bar while results are printed, because they may go to the same terminal."""
        self.show(False)
        yield
        self.show(True)


@contextmanager
def progress_bar(description: str) -> Iterator[ProgressBar]:
    """The bar is gone when the block ends, so print results after the block."""
    bar = ProgressBar(description)
    bar.show(True)
    try:
        yield bar
    finally:
        bar.show(False)
