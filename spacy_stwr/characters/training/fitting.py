"""Train a network on a dataset."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy
import torch

from spacy_stwr.arrays import Floats
from spacy_stwr.characters.network import Network, list_shapes
from spacy_stwr.characters.training.datasets import Dataset, Member


@dataclass(frozen=True)
class Settings:
    """`members` is the size of the ensemble. A trained network keeps its own, and its `hidden`."""

    epochs: int
    batch_size: int
    rate: float
    decay: float
    dropout: float
    seed: int
    hidden: int = 0
    members: int = 0


def _start(dataset: Dataset, settings: Settings, trained: Network | None) -> Iterator[Member]:
    if trained:
        for arrays in zip(*trained.arrays.values(), strict=True):
            yield dict(zip(trained.arrays, map(torch.tensor, arrays), strict=True))
        return
    sizes = {"hidden": settings.hidden, "for_each": dataset.for_each, "for_all": dataset.for_all}
    shapes = list_shapes(*map(len, dataset.names), **sizes)
    for _ in range(settings.members):
        yield {
            name: torch.randn(shape) * (shape[0] > 1) * 0.7 / shape[0] ** 0.5
            for name, shape in shapes.items()
        }


def fit(
    dataset: Dataset, settings: Settings, log: Callable[[str], None], trained: Network | None = None
) -> Network:
    """Train a new ensemble, or continue training a `trained` one."""
    torch.manual_seed(settings.seed)
    random, members = numpy.random.default_rng(settings.seed), []
    for member in _start(dataset, settings, trained):
        arrays = [array.requires_grad_() for array in member.values()]
        optimizer, losses = torch.optim.AdamW(arrays, weight_decay=settings.decay), []
        epochs = (dataset.make_batches(random, settings.batch_size) for _ in range(settings.epochs))
        batches = [batch for epoch in epochs for batch in epoch]
        for step, batch in enumerate(batches):
            share = min((step + 1) / 10, 1 - step / len(batches))
            optimizer.param_groups[0]["lr"] = settings.rate * share
            optimizer.zero_grad()
            (loss := dataset.find_loss(member, batch, settings.dropout)).backward()
            torch.nn.utils.clip_grad_norm_(arrays, 2.0)
            optimizer.step()
            losses.append(loss.item())
        if losses:
            log(f"{len(batches)} steps, loss {numpy.mean(losses[len(losses) * 9 // 10 :]):.3f}")
        members.append(member)
    stacked = {
        name: numpy.stack([m[name].detach().numpy() for m in members]) for name in members[0]
    }
    return Network(dataset.names[0], dataset.names[1], dict(sorted(stacked.items())))


def find_gradients(
    dataset: Dataset, network: Network, drop: float
) -> tuple[float, dict[str, Floats]]:
    """The members' mean loss on the whole dataset, and its gradient for each array."""
    arrays = {name: torch.tensor(own, requires_grad=True) for name, own in network.arrays.items()}
    members = [dict(zip(arrays, own, strict=True)) for own in zip(*arrays.values(), strict=True)]
    batches = dataset.make_batches(numpy.random.default_rng(0), 10**9)
    losses = [dataset.find_loss(member, batch, drop) for member in members for batch in batches]
    if not losses:
        return 0.0, {}
    (loss := torch.stack(losses).mean()).backward()
    return loss.item(), {name: a.grad.numpy() for name, a in arrays.items() if a.grad is not None}
