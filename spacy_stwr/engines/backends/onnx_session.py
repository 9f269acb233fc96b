"""Run an exported network with ONNX Runtime."""

import os
from pathlib import Path
from typing import Any

from spacy_stwr.environment import count_threads


class Session:
    """An ONNX Runtime session that starts on first use, and again in each process."""

    def __init__(self, model: bytes | Path, *, threads: int | None = None) -> None:
        """`threads` defaults to OMP_NUM_THREADS, and without it to all cores."""
        self.model = model
        self._threads = threads
        self._started: dict[int, Any] = {}

    def __call__(self, **inputs: Any) -> list[Any]:
        if (process := os.getpid()) not in self._started:
            import onnxruntime

            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = self._threads or count_threads()
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            options.log_severity_level = 3
            self._started[process] = onnxruntime.InferenceSession(
                self.model,
                options,
                providers=["CPUExecutionProvider"],
                # Fused, a sum and its layer norm take several times as long as apart.
                disabled_optimizers=["SkipLayerNormFusion"],
            )
        return self._started[process].run(None, inputs)
