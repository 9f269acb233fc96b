"""Keep other processes away from a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from spacy_stwr.errors import OutputError


@contextmanager
def locked(lock: Path, guarded: Path, advice: str, *, wait: bool = True) -> Iterator[None]:
    """Hold the file `lock`, which the system frees however the process ends.

    Without `wait`, a lock that is taken raises filelock's Timeout. Where there can be no lock, the
    error names the `guarded` file and ends with the `advice`.
    """
    try:
        held = FileLock(lock).acquire(blocking=wait)
    except Timeout:
        raise
    except (OSError, NotImplementedError) as error:
        cause = getattr(error, "strerror", None) or "this drive does not support file locks"
        raise OutputError(f"{guarded}: cannot be locked: {cause}. {advice}") from error
    with held:
        yield
