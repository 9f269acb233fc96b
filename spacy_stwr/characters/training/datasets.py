"""Many examples as tensors, with their batches and their loss."""

from collections.abc import Sequence

import numpy
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, dropout

from spacy_stwr.arrays import Ints
from spacy_stwr.characters.dialogue.chain import advance, match_slots
from spacy_stwr.characters.dialogue.inference import FOR_ALL, FOR_EACH, LIMIT, find_possible
from spacy_stwr.characters.network import forward
from spacy_stwr.characters.training.examples import Choices, Examples, Turns

# In turns: the length of the runs into which a dialogue is cut.
_RUN = 24
Member = dict[str, Tensor]
Batch = list[Ints]


def _join(arrays: Sequence[numpy.ndarray]) -> Tensor:
    return torch.from_numpy(numpy.concatenate(arrays))


class Dataset:
    """`names` lists the shared and the per-candidate features. Examples may have more."""

    for_each, for_all = 1, 1

    def __init__(self, examples: Sequence[Examples], names: Sequence[list[str]] = ()) -> None:
        self.names = names or examples[0].names
        self.candidates = numpy.concatenate([own.candidates for own in examples])
        self.filled = torch.from_numpy(self.candidates >= 0).float()
        shared, own = (
            slice(None) if wanted == listed else list(map(listed.index, wanted))
            for wanted, listed in zip(self.names, examples[0].names, strict=True)
        )
        self.shared = _join([part.shared[..., shared] for part in examples])
        self.own = _join([part.own[..., own] for part in examples])

    def score(self, member: Member, rows: Ints, drop: float) -> tuple[Tensor, Tensor]:
        def apply_dropout(values: Tensor) -> Tensor:
            # One mask for all slots of a decision is as good, and much quicker to draw.
            mask = torch.ones_like(values[:, :1] if values.ndim == 3 else values)
            return values * dropout(mask, drop)

        shared, own = self.shared[rows].float(), self.own[rows].float()
        return forward(member, shared, own, self.filled[rows], apply_dropout)

    def make_batches(self, random: numpy.random.Generator, size: int) -> list[Batch]:
        """The batches of one epoch."""
        raise NotImplementedError

    def find_loss(self, member: Member, batch: Batch, drop: float) -> Tensor:
        raise NotImplementedError


class ChoiceDataset(Dataset):
    def __init__(self, examples: Sequence[Choices], names: Sequence[list[str]] = ()) -> None:
        super().__init__(examples, names)
        self._right = _join([own.right for own in examples])
        self._weights = _join([own.weights for own in examples]).float()
        self.for_all = 1 if self.names[1] else self._right.shape[1]

    def make_batches(self, random: numpy.random.Generator, size: int) -> list[Batch]:
        rows = random.permutation(self._weights.numpy().nonzero()[0])
        return [[own] for own in numpy.array_split(rows, len(rows) // size + 1) if len(own)]

    def find_loss(self, member: Member, batch: Batch, drop: float) -> Tensor:
        (rows,) = batch
        for_each, for_all = self.score(member, rows, drop)
        scores = for_each[..., 0] - 1e4 * (1 - self.filled[rows]) if self.names[1] else for_all
        losses = scores.logsumexp(1) - (scores - 1e4 * ~self._right[rows]).logsumexp(1)
        return (losses * self._weights[rows]).sum() / self._weights[rows].sum()


class DialogueDataset(Dataset):
    """A batch has runs × turns of the chain, and the other turns as runs of one."""

    for_each, for_all = FOR_EACH, FOR_ALL

    def __init__(self, examples: Sequence[Turns], names: Sequence[list[str]] = ()) -> None:
        super().__init__(examples, names)
        answers = [own.answers for own in examples]
        right = numpy.concatenate([own.right for own in answers])
        possible = find_possible(self.candidates, numpy.full((len(right), 2), -1))
        allowed = possible & right[:, 0, :, None] & right[:, 1, None, :]
        self._masks = torch.from_numpy(numpy.stack([possible, allowed]))
        self._is_addressed = _join([own.is_addressed for own in answers])
        self._base = [_join(own) for own in zip(*(part.base for part in examples), strict=True)]
        self._text = numpy.repeat(range(len(answers)), [len(own.rows) for own in answers])
        is_chained = numpy.concatenate([own.is_chained for own in answers])
        self._chain, self._unchained = is_chained.nonzero()[0], (~is_chained).nonzero()[0]

    def make_batches(self, random: numpy.random.Generator, size: int) -> list[Batch]:
        length = max(min(_RUN, len(self._chain)), 1)
        firsts = numpy.arange(-random.integers(length), len(self._chain), length)
        firsts = random.permutation(firsts.clip(0, len(self._chain) - length))
        runs = self._chain[firsts[:, None] + numpy.arange(length)]
        unchained = random.permutation(self._unchained)[:, None]
        count = min(len(self._text) // size + 1, max(len(runs), len(unchained)))
        parts = zip(*(numpy.array_split(rows, count) for rows in (runs, unchained)), strict=True)
        return [[rows for rows in batch if rows.size] for batch in parts]

    def _sum_losses(self, member: Member, rows: Ints, drop: float) -> Tensor:
        """The CRF loss: the log weight of all paths, minus that of those agreeing with gold."""
        for_each, for_all = (
            own.unflatten(0, rows.shape) for own in self.score(member, rows.flatten(), drop)
        )
        if self._base:
            for_each, for_all = for_each + self._base[0][rows], for_all + self._base[1][rows]
        powers = for_each.clip(-LIMIT, LIMIT).double().exp()
        weights = powers[..., :, None, 0] * powers[..., None, :, 1] * self._masks[:, rows]
        moves = for_all[..., :-1, None, None].clip(-LIMIT / 2, LIMIT / 2).double().exp()
        same = match_slots(self.candidates[rows[:, :-1]], self.candidates[rows[:, 1:]])
        same &= (numpy.diff(self._text[rows]) == 0)[..., None, None]
        (pairs, *later), totals = weights.unbind(2), []
        steps = zip(
            later, torch.from_numpy(same).double().unbind(1), moves.unbind(1)[1:], strict=True
        )
        for weight, slots, move in steps:
            totals.append(pairs.sum((2, 3), keepdim=True))
            pairs = weight * advance(pairs / totals[-1], slots, move)
        paths = torch.cat([*totals, pairs.sum((2, 3), keepdim=True)], 1).log().sum((1, 2, 3))
        labels = self._is_addressed[rows]
        heard = binary_cross_entropy_with_logits(
            for_all[..., -1], labels.clip(min=0).float(), (labels >= 0).float(), reduction="sum"
        )
        return paths[0] - paths[1] + 0.3 * heard

    def find_loss(self, member: Member, batch: Batch, drop: float) -> Tensor:
        losses = torch.stack([self._sum_losses(member, rows, drop) for rows in batch])
        return losses.sum() / sum(rows.size for rows in batch)
