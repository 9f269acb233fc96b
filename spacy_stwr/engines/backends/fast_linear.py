"""8-bit arithmetic for frozen linear layers, which makes LoRA on a CPU about twice as fast.

Both the forward and the backward product are quantised, each row with a scale of its own
(Wortsman et al. 2023, "Stable and low-precision training for large-scale vision-language models").
"""

import warnings
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

# The fastest first. Apple Silicon has only the last, and torch does not choose it by itself.
_ENGINES = ("onednn", "x86", "fbgemm", "qnnpack")


def _pack(weight: Tensor) -> Any:
    scales = weight.abs().amax(dim=1).double().clamp(min=1e-12) / 127
    zeros = torch.zeros(len(weight), dtype=torch.long)
    with warnings.catch_warnings(action="ignore"):
        quantised = torch.quantize_per_channel(weight.contiguous(), scales, zeros, 0, torch.qint8)
        return torch.ops.quantized.linear_prepack(quantised, None)


def _multiply(rows: Tensor, packed: Any) -> Tensor:
    scales = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True)) + 1e-20
    # Seven of the eight bits, against overflow on x86. qnnpack has no such setting.
    reduced = torch.backends.quantized.engine != "qnnpack"
    return torch.ops.quantized.linear_dynamic(rows / scales, packed, reduced).mul_(scales)


class _Packed:
    def __init__(self, layer: nn.Linear) -> None:
        self.weight, self.bias = layer.weight.detach(), layer.bias.detach()
        self.forward = _pack(self.weight)

    @cached_property
    def backward(self) -> Any:
        return _pack(self.weight.t())

    def __call__(self, inputs: Tensor) -> Tensor:
        return _Product.apply(inputs, self)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, packed: _Packed) -> Tensor:
        context.packed = packed
        return _multiply(inputs, packed.forward).add_(packed.bias)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _multiply(gradients[0], context.packed.backward), None


def speed_up_frozen_layers(network: nn.Module) -> None:
    """Make every frozen linear layer compute in 8 bits. Its stored weights stay as they are.

    Where torch has no 8-bit arithmetic, the layers stay exact, which is only slower.
    """
    usable = [name for name in _ENGINES if name in torch.backends.quantized.supported_engines]
    if not usable:
        return
    torch.backends.quantized.engine = usable[0]
    for layer in network.modules():
        if isinstance(layer, nn.Linear) and not layer.weight.requires_grad:
            layer.forward = _Packed(layer)  # type: ignore[method-assign, assignment]
