"""Recognise out-of-memory errors, which each library reports in its own way."""

import errno
import re

# ONNX Runtime, torch, and the loader of shared libraries.
_MESSAGES = re.compile(
    r"bad.alloc|(?:failed to|can't|cannot) allocate memory|out of memory|failed to map segment",
    re.IGNORECASE,
)


def is_out_of_memory(error: BaseException) -> bool:
    if isinstance(error, OSError) and error.errno:
        return error.errno == errno.ENOMEM
    return isinstance(error, MemoryError) or bool(_MESSAGES.search(str(error)))
