"""What the neural engines minimise, summed over one example. Only training imports this module."""

from collections.abc import Mapping, Sequence

import numpy
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, linear, pad

from spacy_stwr.arrays import Bools, Floats
from spacy_stwr.engines.neural.heads.categorizer import CATEGORIZER, Categorization
from spacy_stwr.engines.neural.heads.dense import Parameters, apply_head
from spacy_stwr.engines.neural.heads.linker import UNTRIED, Linking
from spacy_stwr.engines.neural.shape import CHANNELS, MEDIA
from spacy_stwr.engines.protocol import COLUMN, CONTINUES, Gold, TrainingExample
from spacy_stwr.schema import CUES, NONFACTUAL, SPEAKERS

# A type is a target at every word of a stretch, an edge or a speaker at one word. These weights
# keep the rare targets from being drowned.
_RARE, _MINOR, _HEADS = 3.0, 0.25, 3.0
# Within the heads: the weights of non-factuality, and of a stretch's further mentions.
_NONFACTUAL, _FURTHER = 0.5, 0.3
# The weight of the squared distance to a teacher's vectors.
_IMITATION = 0.03
_CHANNEL_WEIGHTS = numpy.array(
    [
        _RARE
        if name.endswith(("_start", "_end")) or name in (CONTINUES, CUES, SPEAKERS)
        else _MINOR
        if name in (*MEDIA, NONFACTUAL)
        else 1.0
        for name in CHANNELS
    ]
)
# Where an example has our channels.
_TAUGHT = [COLUMN[name] for name in CHANNELS]


def make_trainable(arrays: Mapping[str, Floats]) -> dict[str, Tensor]:
    """Tensors that share the arrays' memory, and collect gradients."""
    return {name: torch.from_numpy(array).requires_grad_() for name, array in arrays.items()}


def _binary_loss(logits: Tensor, targets: object, weights: object) -> Tensor:
    wanted, weight = (torch.tensor(values, dtype=torch.float32) for values in (targets, weights))
    return binary_cross_entropy_with_logits(logits, wanted, weight, reduction="sum")


def _choice_loss(logits: Tensor, right: Bools) -> Tensor:
    """Any of a row's right options will do. A row that has none is left out."""
    is_right = torch.from_numpy(right)
    logits, wrong = logits[is_right.any(1)], ~is_right[is_right.any(1)]
    return (logits.logsumexp(1) - logits.masked_fill(wrong, -torch.inf).logsumexp(1)).sum()


def find_word_losses(
    logits: Tensor, vectors: Tensor, example: TrainingExample
) -> dict[str, Tensor]:
    """On the channels, and on a teacher's vectors in the columns that both engines have."""
    weights = example.known[:, _TAUGHT] * _CHANNEL_WEIGHTS
    losses = {"words": _binary_loss(logits, example.targets[:, _TAUGHT], weights)}
    if example.vectors is not None:
        teachers = torch.from_numpy(example.vectors)
        width = min(vectors.shape[1], teachers.shape[1])
        distance = (vectors[:, :width] - teachers[:, :width])[teachers.any(1)]
        losses["vectors"] = _IMITATION * distance.square().sum()
    return losses


def find_category_loss(
    parameters: Parameters,
    vectors: Tensor,
    found: Categorization,
    gold: Sequence[Gold | None],
    proposed: int,
) -> Tensor:
    """`gold` has each stretch's partner, if it has one.

    Only the first `proposed` stretches come from the decoder, so only they can be spurious.
    """
    extents = zip(found.stretches.starts.tolist(), found.stretches.ends.tolist(), strict=True)
    means = torch.stack([vectors[start:end].mean(0) for start, end in extents])
    logits = apply_head(parameters, CATEGORIZER, found.gather(vectors, means, torch), linear)
    nonfactual = [partner.nonfactual if partner else None for partner in gold]
    is_known = numpy.array([value is not None for value in nonfactual])
    media = numpy.array([[bool(p and medium in p.media) for medium in MEDIA] for p in gold])
    return _HEADS * (
        _binary_loss(logits[:proposed, 0], list(map(bool, gold[:proposed])), 1.0)
        + _binary_loss(logits[:, 1], list(map(bool, nonfactual)), _NONFACTUAL * is_known)
        + _choice_loss(logits[:, 2:], media)
    )


def find_link_loss(
    parameters: Parameters,
    vectors: Tensor,
    linkings: Mapping[str, Linking],
    gold: Sequence[Gold | None],
) -> Tensor:
    """A stretch counts for a role if it has a gold partner whose links of that role are known."""
    loss = torch.zeros(())
    for role, linking in linkings.items():
        if not linking.tried.any():
            continue
        links = [partner.links.get(role) if partner else None for partner in gold]
        known = numpy.array([extents is not None for extents in links])[:, None]
        right, tried = linking.find_right(links) & known, linking.tried
        best, further = apply_head(parameters, role, linking.gather(vectors, torch), linear).T
        choices = torch.full(tried.shape, UNTRIED).masked_scatter(torch.from_numpy(tried), best)
        loss = loss + _choice_loss(pad(choices, (0, 1)), right)
        loss = loss + _binary_loss(further, right[:, :-1][tried], _FURTHER * (tried & known)[tried])
    return _HEADS * loss
