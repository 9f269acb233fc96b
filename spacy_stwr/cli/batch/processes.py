"""A pool of local processes.

Each worker has its own pipes, so a worker that dies affects only its current task. In the pools of
the standard library, one dead worker fails every task or blocks the shared queue.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO

from spacy_stwr.cli.batch.task_results import TaskResult, run_task
from spacy_stwr.cli.batch.tasks import Report, Task
from spacy_stwr.environment import count_threads

ATTEMPTS = 3
_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "RAYON_NUM_THREADS",
)
# Workers ignore Ctrl-C, because the main process stops them. Standard output is reserved for the
# results before any library can print to it.
_START = (
    "import os, signal; signal.signal(signal.SIGINT, signal.SIG_IGN); "
    f"out = os.dup(1); os.dup2(2, 1); from {__name__} import serve; serve(out)"
)


def count_cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def worker_environment(jobs: int) -> dict[str, str]:
    """Each worker gets its share of the cores, or fewer threads where the user has set fewer."""
    environment = dict(os.environ, PYTHONPATH=os.pathsep.join(sys.path))
    share = max(count_cores() // jobs, 1)
    for name in _THREAD_LIMITS:
        chosen = os.getenv(name) or str(count_threads())
        is_fewer = chosen.isdecimal() and 0 < int(chosen) < share
        environment[name] = chosen if is_fewer else str(share)
    return environment


def _send(stream: Any, message: object) -> None:
    stream.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    stream.flush()


def serve(descriptor: int) -> None:
    """The worker's main loop. For each task, send (False, share done), then (True, TaskResult)."""
    answers: BinaryIO = os.fdopen(descriptor, "wb")

    def answer(is_result: bool, value: Any) -> None:
        try:
            _send(answers, (is_result, value))
        except OSError:
            os._exit(0)  # The command was killed.

    # If a task or its result does not fit into memory, exit. The main process reports that.
    with suppress(EOFError, pickle.UnpicklingError, MemoryError):
        while True:
            answer(True, run_task(pickle.load(sys.stdin.buffer), partial(answer, False)))


def _end(worker: subprocess.Popen) -> None:
    worker.kill()
    with suppress(OSError), worker:
        pass  # Leaving the block closes the pipes and waits for the process.


class Processes:
    """Up to `jobs` workers, started when there is work for them. Each has its own thread here."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        # With several workers, one may have died because the others used up the memory.
        self._attempts = ATTEMPTS if jobs > 1 else 1
        self._threads = ThreadPoolExecutor(jobs)
        self._workers: dict[int, subprocess.Popen] = {}
        self._lock = threading.Lock()
        self._closed = False

    def size(self) -> int:
        return self._jobs

    def submit(self, task: Task, report: Report) -> Callable[[], Any]:
        future = self._threads.submit(self._run, task, report)
        return lambda: future.result().unwrap()

    def _run(self, task: Task, report: Report) -> TaskResult:
        thread = threading.get_ident()
        for _ in range(self._attempts):
            with self._lock:
                if self._closed:
                    break
                if thread not in self._workers:
                    self._workers[thread] = self._start()
                worker: Any = self._workers[thread]
            try:
                _send(worker.stdin, task)
                while not (answer := pickle.load(worker.stdout))[0]:
                    report(answer[1])
                return answer[1]
            except (OSError, EOFError, pickle.UnpicklingError, MemoryError):
                with self._lock:
                    _end(self._workers.pop(thread))
        return TaskResult(task.lost(), [])

    def _start(self) -> subprocess.Popen:
        return subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=worker_environment(self._jobs),
            # These keep Ctrl-C away until the worker ignores it. The second is for Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers.values():
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers.values():
            _end(worker)
