"""Send a task's warnings along with its result, because only the main process prints."""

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

    def unwrap(self) -> Any:
        """Return the task's value, and issue its warnings again in this process."""
        for message in self.messages:
            warnings.warn(StwrWarning(message), stacklevel=1)
        return self.value


def run_task(task: Task, report: Report = lambda share: None) -> TaskResult:
    messages: list[str] = []
    with _LOCK, redirect_warnings(messages.append):
        return TaskResult(task.run(report), messages)
