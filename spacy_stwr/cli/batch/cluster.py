"""A Dask cluster as a pool. Dask itself repeats the tasks of a worker that dies."""

import logging
import pickle
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from spacy_stwr.cli.batch.task_results import run_task
from spacy_stwr.cli.batch.tasks import Report, Task
from spacy_stwr.cli.console import print_note
from spacy_stwr.cli.options import UsageError
from spacy_stwr.errors import StwrError, require_extra


def annotate(task: bytes) -> bytes:
    """Tasks and results travel as bytes, because Dask would search through any other value."""
    return pickle.dumps(run_task(pickle.loads(task)), pickle.HIGHEST_PROTOCOL)


class Cluster:
    def __init__(self, address: str) -> None:
        require_extra("dask", "--scheduler", "distributed")
        from distributed import Client

        self._address = address
        try:
            self._client = Client(address, set_as_default=False)
        except ValueError as error:
            raise UsageError(
                f"{address!r} is not a valid scheduler address, such as tcp://host:8786: {error}"
            ) from None
        except (OSError, RuntimeError, TypeError) as error:
            raise StwrError(
                f"{address}: no Dask scheduler answers at this address: {error}"
            ) from error
        # Dask logs each broken connection, often with a traceback. We report the failure once.
        logging.disable()
        if not self._count_workers():
            print_note(f"{address} has no workers yet. Waiting for one.")

    def _count_workers(self) -> int:
        try:
            return len(self._client.nthreads())
        except Exception as error:
            raise self._failure(error) from error

    def size(self) -> int:
        return max(self._count_workers(), 1)

    def submit(self, task: Task, report: Report) -> Callable[[], Any]:
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                future = self._client.submit(annotate, pickle.dumps(task), pure=False)
        except Exception as error:
            raise self._failure(error) from error
        return partial(self._wait, future, task.lost())

    def _wait(self, future: Any, lost: StwrError) -> Any:
        from distributed import KilledWorker

        try:
            return pickle.loads(future.result()).unwrap()
        except KilledWorker:
            return lost
        except Exception as error:
            raise self._failure(error) from error

    def _failure(self, error: BaseException) -> StwrError:
        cause = f"{type(error).__name__}: {error}".rstrip(". \n")
        return StwrError(
            f"{self._address}: the cluster failed: {cause}. "
            "Check that it is running, with this release of spacy-stwr on every machine."
        )

    def close(self) -> None:
        self._client.close()
        logging.disable(logging.NOTSET)
