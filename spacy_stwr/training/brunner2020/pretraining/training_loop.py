"""The training loop of both kinds of language model."""

import math
from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn

_REPORTS, _WARMUP = 10, 0.05


def train_network(
    model: nn.Module,
    losses: Iterable[Tensor],
    log: Callable[[str], None],
    *,
    steps: int,
    rate: float,
) -> None:
    """Take an AdamW step for each of `steps` losses, which are computed as they are asked for.

    The rate rises for a twentieth of the run, and then falls to 0.
    """
    optimizer = torch.optim.AdamW(model.train().parameters(), lr=rate, weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (_WARMUP * steps), 1 - step / steps)
    )
    recent = []
    for step, loss in enumerate(losses, start=1):
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        recent.append(loss.item())
        if step % math.ceil(steps / _REPORTS) == 0 or step == steps:
            log(f"step {step} of {steps}, perplexity {math.exp(sum(recent) / len(recent)):.2f}")
            recent.clear()
