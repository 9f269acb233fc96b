"""Carries the warnings of a task from its worker to the command, which alone prints."""

import threading
import warnings
from typing import Any, NamedTuple

from spacy_stwr.cli.batch.tasks import Report, Task
from spacy_stwr.cli.console import redirect_warnings
from spacy_stwr.errors import StwrWarning

# The threads of a Dask worker share the settings of `warnings`.
_LOCK = threading.Lock()


class TaskResult(NamedTuple):
    value: Any
    messages: list[str]

    def open(self) -> Any:
        """The task's result. Its warnings are given again in this process."""
        for message in self.messages:
            warnings.warn(StwrWarning(message), stacklevel=1)
        return self.value


def run_task(task: Task, report: Report = lambda share: None) -> TaskResult:
    messages: list[str] = []
    with _LOCK, redirect_warnings(messages.append):
        return TaskResult(task.run(report), messages)
