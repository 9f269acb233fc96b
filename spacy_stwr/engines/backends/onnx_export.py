"""Export a torch network to ONNX, with 8-bit weights."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import quantize_dynamic


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporter and the quantiser give advice to programmers, as warnings and log lines."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)


def export_onnx(
    network: torch.nn.Module, example: torch.Tensor, *, outputs: list[str], operators: list[str]
) -> bytes:
    """Export a network with one input, `inputs`, of batch × length × …; quantise `operators`."""
    with TemporaryDirectory() as folder, _quietly():
        exact, quantised = Path(folder, "exact.onnx"), Path(folder, "quantised.onnx")
        torch.onnx.export(
            network.cpu().eval(),
            (example,),
            exact,
            input_names=["inputs"],
            output_names=outputs,
            dynamic_axes={name: {0: "batch", 1: "length"} for name in ["inputs", *outputs]},
            dynamo=False,
        )
        # Seven of the eight bits: processors without VNNI overflow on the full range.
        quantize_dynamic(
            exact,
            quantised,
            op_types_to_quantize=operators,
            per_channel=True,
            reduce_range=True,
            extra_options={"MatMulConstBOnly": True},
        )
        return quantised.read_bytes()
