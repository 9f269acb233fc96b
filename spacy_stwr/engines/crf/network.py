"""One type's binary tagger: BiLSTM layers and a CRF (Brunner et al. 2020, section 3)."""

import torch
from torch import Tensor, nn

from spacy_stwr.arrays import Floats
from spacy_stwr.engines.crf.field import Field
from spacy_stwr.engines.neural.tagger_network import make_mirror, pad, reverse, unpad


class BinaryTagger(nn.Module):
    def __init__(self, *, inputs: int, hidden: int, depth: int) -> None:
        super().__init__()
        sizes = [inputs] + [2 * hidden] * (depth - 1)
        self.forwards = nn.ModuleList(nn.LSTM(size, hidden, batch_first=True) for size in sizes)
        self.backwards = nn.ModuleList(nn.LSTM(size, hidden, batch_first=True) for size in sizes)
        self.output = nn.Linear(2 * hidden, 2)
        self.field = Field(tags=2)
        self.mean = nn.Parameter(torch.zeros(inputs), requires_grad=False)
        self.spread = nn.Parameter(torch.ones(inputs), requires_grad=False)

    def standardize_like(self, vectors: Floats) -> None:
        """All words' vectors share one large direction, which would drown what tells them apart."""
        self.mean.copy_(torch.from_numpy(vectors.mean(axis=0)))
        self.spread.copy_(torch.from_numpy(2 * vectors.std(axis=0) + 1e-3))

    def _emit(self, chunks: list[Floats], drop: float) -> tuple[Tensor, Tensor]:
        def thin(rows: Tensor) -> Tensor:
            """Locked dropout, as in FLAIR: all words of a chunk lose the same values."""
            return rows * nn.functional.dropout(torch.ones_like(rows[:, :1]), drop)

        state, lengths = (pad(chunks) - self.mean) / self.spread, [len(chunk) for chunk in chunks]
        mirror = make_mirror(lengths)
        for ahead, back in zip(self.forwards, self.backwards, strict=True):
            seen = thin(state)
            behind = reverse(back(reverse(seen, mirror))[0], mirror)
            state = torch.cat([ahead(seen)[0], behind], dim=2)
        mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
        return self.output(thin(state)), mask.to(state.device)

    def predict(self, chunks: list[Floats]) -> list[Floats]:
        """For each chunk of word vectors, the probability that each word is of the type."""
        with torch.no_grad():
            inside = self.field.marginals(*self._emit(chunks, 0.0))[:, :, 1]
        return unpad(inside.clamp(0, 1), [len(chunk) for chunk in chunks])

    def learn(self, chunks: list[Floats], allowed: list, *, drop: float) -> float:
        """Accumulate the gradient of the loss per word. `allowed` is words × (outside, inside)."""
        emissions, mask = self._emit(chunks, drop)
        loss = self.field.loss(emissions, mask, pad(allowed)).sum() / mask.sum()
        loss.backward()
        return loss.item()
