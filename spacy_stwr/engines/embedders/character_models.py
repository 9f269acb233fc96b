"""Contextual string embeddings, from two character language models (Akbik et al. 2018)."""

from collections.abc import Sequence

import numpy
import safetensors.torch
import torch
from thinc.api import get_torch_default_device
from torch import Tensor, nn

from spacy_stwr.arrays import Floats, Ints
from spacy_stwr.engines.embedders.embedder import Excerpt
from spacy_stwr.engines.embedders.pretrained import Pretrained
from spacy_stwr.engines.neural.tagger_network import pad, unpad

_CHARACTER_WIDTH = 100
State = tuple[Tensor, Tensor]


def join_forms(forms: Sequence[str]) -> str:
    """A text as the models read it, with a space on both sides of each word."""
    return f" {' '.join(forms)} "


class LanguageModel(nn.Module):
    """Predicts the next character."""

    def __init__(self, characters: int, hidden: int) -> None:
        super().__init__()
        self.embed = nn.Embedding(characters, _CHARACTER_WIDTH)
        self.lstm = nn.LSTM(_CHARACTER_WIDTH, hidden, batch_first=True)
        self.output = nn.Linear(hidden, characters)

    def forward(self, ids: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        return self.lstm(self.embed(ids), state)


class LanguageModels(nn.Module):
    """One reads forwards and one backwards. Characters outside the `alphabet` have the id 0."""

    def __init__(self, alphabet: str, hidden: int) -> None:
        super().__init__()
        self.register_buffer("alphabet", torch.tensor(list(map(ord, alphabet))))
        self._ids = {character: number for number, character in enumerate(alphabet, start=1)}
        self.ahead = LanguageModel(len(alphabet) + 1, hidden)
        self.back = LanguageModel(len(alphabet) + 1, hidden)
        self.to(get_torch_default_device())

    def encode(self, text: str) -> Ints:
        return numpy.fromiter((self._ids.get(character, 0) for character in text), numpy.int64)

    def to_safetensors(self) -> bytes:
        return safetensors.torch.save({k: v.cpu() for k, v in self.state_dict().items()})


def _read(model: LanguageModel, texts: list[Ints]) -> list[Floats]:
    with torch.no_grad():
        return unpad(model(pad(texts))[0], list(map(len, texts)))


class Characters(Pretrained):
    """A word is the forward model's state just after it, and the backward one's just before it."""

    file_name = "characters.safetensors"

    def __init__(self, *, path: str, hidden: int) -> None:
        super().__init__(path)
        self.config = {"@misc": "spacy_stwr.Characters.v1", "path": path, "hidden": hidden}
        self.width = 2 * hidden

    def _load(self, content: bytes) -> int:
        weights = safetensors.torch.load(content)
        hidden = weights["ahead.output.weight"].shape[1]
        self._models = LanguageModels("".join(map(chr, weights["alphabet"].tolist())), hidden)
        self._models.load_state_dict(weights)
        return 2 * hidden

    def predict(self, excerpts: Sequence[Excerpt]) -> list[Floats]:
        # No word needs more letters than these, and a row of them would pad the whole batch.
        chunks = [[form[:50] for form in excerpt.forms] for excerpt in excerpts]
        texts = [self._models.encode(join_forms(forms)) for forms in chunks]
        ahead = _read(self._models.ahead, texts)
        back = _read(self._models.back, [text[::-1].copy() for text in texts])
        vectors = []
        for forms, forwards, backwards in zip(chunks, ahead, back, strict=True):
            spaces = numpy.cumsum([0, *(len(form) + 1 for form in forms)])
            vectors.append(numpy.hstack([forwards[spaces[1:]], backwards[::-1][spaces[:-1]]]))
        return vectors
