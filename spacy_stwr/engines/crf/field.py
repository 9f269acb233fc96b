"""A linear-chain conditional random field (Lafferty et al. 2001)."""

import torch
from torch import Tensor, nn

_FORBIDDEN = -1e4


class Field(nn.Module):
    """A path of tags scores its emissions, its transitions, and its first and last tag.

    `emissions` are batch × words × tags, and `mask` is batch × words, False on the padding.
    """

    def __init__(self, tags: int) -> None:
        super().__init__()
        self.transitions = nn.Parameter(torch.zeros(tags, tags))
        self.first = nn.Parameter(torch.zeros(tags))
        self.last = nn.Parameter(torch.zeros(tags))

    def log_partition(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """For each row, the log of the summed exp(score) of all paths: the forward algorithm."""
        steps = (emissions[:, :, None, :] + self.transitions).unbind(1)
        totals = self.first + emissions[:, 0]
        for step, is_word in zip(steps[1:], mask[:, 1:, None].unbind(1), strict=True):
            totals = torch.where(is_word, (totals[:, :, None] + step).logsumexp(dim=1), totals)
        return (totals + self.last).logsumexp(dim=1)

    def loss(self, emissions: Tensor, mask: Tensor, allowed: Tensor) -> Tensor:
        """The negative log probability of the paths that use only `allowed` tags, for each row.

        Allowing every tag of a word leaves its label open.
        """
        both = torch.cat([emissions, emissions.masked_fill(~allowed, _FORBIDDEN)])
        of_all, of_right = self.log_partition(both, mask.repeat(2, 1)).chunk(2)
        return of_all - of_right

    def marginals(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """Each tag's probability at each word, which is the gradient of the log partition."""
        with torch.enable_grad():
            emissions = emissions.detach().requires_grad_()
            return torch.autograd.grad(self.log_partition(emissions, mask).sum(), emissions)[0]
