"""The tagger's torch network, and its thinc wrapper. Only training imports this module."""

import copy
from collections.abc import Callable

import numpy
import safetensors.torch
import torch
from thinc.api import ArgsKwargs, Model, PyTorchWrapper, get_torch_default_device
from torch import Tensor, nn

from spacy_stwr.arrays import Floats
from spacy_stwr.engines.backends.onnx_export import export_onnx
from spacy_stwr.engines.neural.shape import CHANNELS

Batch = tuple[list[Floats], float]


class TaggerNetwork(nn.Module):
    """BiLSTM layers over word vectors. Each word gets a logit per channel, and then a vector."""

    def __init__(self, *, inputs: int, hidden: int, depth: int, vectors: int) -> None:
        super().__init__()
        self.inputs, width = inputs, 2 * hidden
        self.narrow = (
            nn.Sequential(nn.Linear(inputs, width), nn.LayerNorm(width))
            if inputs > width
            else nn.Identity()
        )
        sizes = [min(inputs, width)] + [width] * (depth - 1)
        # The directions are separate layers, so that neither reads the padding of a batch.
        self.forwards = nn.ModuleList(nn.LSTM(size, hidden, batch_first=True) for size in sizes)
        self.backwards = nn.ModuleList(nn.LSTM(size, hidden, batch_first=True) for size in sizes)
        self.residual = [size == width for size in sizes]
        self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width, len(CHANNELS) + vectors)
        nn.init.constant_(self.output.bias[: len(CHANNELS)], -4.0)
        nn.init.constant_(self.output.bias[:4], -2.0)

    def forward(self, inputs: Tensor, mirror: Tensor | None = None, drop: float = 0.0) -> Tensor:
        """A padded batch needs its `mirror`."""

        def thin(rows: Tensor) -> Tensor:
            if not drop:
                return rows
            return rows * (torch.rand_like(rows[:, :1]) > drop) / (1 - drop)

        state = self.narrow(inputs)
        for ahead, back, residual in zip(self.forwards, self.backwards, self.residual, strict=True):
            seen = thin(state) if residual else state
            both = torch.cat(
                [ahead(seen)[0], reverse(back(reverse(seen, mirror))[0], mirror)], dim=2
            )
            state = state + both if residual else both
        return self.output(thin(self.norm(state)))

    def to_onnx(self) -> bytes:
        example = torch.zeros(1, 4, self.inputs)
        return export_onnx(copy.deepcopy(self), example, outputs=["outputs"], operators=["LSTM"])

    def to_safetensors(self) -> bytes:
        return safetensors.torch.save({k: v.half().cpu() for k, v in self.state_dict().items()})

    def from_safetensors(self, content: bytes) -> None:
        self.load_state_dict(safetensors.torch.load(content))


def make_mirror(lengths: list[int]) -> Tensor:
    """What `reverse` needs to reverse each row of a padded batch within its own length."""
    mirror = torch.arange(len(lengths) * max(lengths)).view(len(lengths), -1)
    for number, length in enumerate(lengths):
        mirror[number, :length] = mirror[number, :length].flip(0)
    return mirror.flatten().to(get_torch_default_device())


def reverse(rows: Tensor, mirror: Tensor | None) -> Tensor:
    if mirror is None:
        return rows.flip(1)
    return rows.flatten(0, 1).index_select(0, mirror).view(rows.shape)


def pad(rows: list[numpy.ndarray]) -> Tensor:
    """One tensor, on thinc's device, of arrays of unequal lengths."""
    padded = nn.utils.rnn.pad_sequence([torch.from_numpy(row) for row in rows], batch_first=True)
    return padded.to(get_torch_default_device())


def unpad(batch: Tensor, lengths: list[int]) -> list[Floats]:
    array = batch.detach().cpu().numpy()
    return [row[:length] for row, length in zip(array, lengths, strict=True)]


def _to_torch(model: Model, batch: Batch, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    rows, drop = batch
    lengths = [len(row) for row in rows]
    inputs = pad(rows).requires_grad_(is_train)
    arguments = ArgsKwargs((inputs, make_mirror(lengths), drop), {})
    return arguments, lambda gradients: unpad(gradients.args[0], lengths)


def from_torch(
    model: Model, both: tuple[tuple[list, object], Tensor], is_train: bool
) -> tuple[list[Floats], Callable]:
    """Unpad a wrapped network's output, whose input was (rows, anything), and pad its gradient."""
    (rows, _), outputs = both

    def backprop(gradients: list[Floats]) -> ArgsKwargs:
        return ArgsKwargs((outputs,), {"grad_tensors": [pad(gradients)]})

    return unpad(outputs, [len(row) for row in rows]), backprop


def wrap(network: TaggerNetwork) -> Model[Batch, list[Floats]]:
    """A thinc model from (windows of word vectors, dropout) to windows of outputs."""
    return PyTorchWrapper(network, convert_inputs=_to_torch, convert_outputs=from_torch)
