"""BERT as a frozen embedder."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from thinc.api import get_torch_default_device

from spacy_stwr.arrays import Floats, Ints
from spacy_stwr.engines.backends.fast_linear import speed_up_frozen_layers
from spacy_stwr.engines.backends.precision import in_8_bits
from spacy_stwr.engines.embedders.base_model import checksum, find_encoder, read_limit
from spacy_stwr.engines.embedders.embedder import Excerpt, Frozen
from spacy_stwr.engines.embedders.encoder_network import load_model, load_vocabulary
from spacy_stwr.engines.embedders.word_pieces import Splitter
from spacy_stwr.engines.neural.tagger_network import pad
from spacy_stwr.engines.protocol import Files
from spacy_stwr.errors import PipelineError

_FILE = "bert.sha256"


class Bert(Frozen):
    """A word is the mean of its pieces in the last `layers` layers.

    A trained pipeline stores where the encoder is and its checksum, and not its 440 MB.
    """

    def __init__(self, *, name: str, width: int, layers: int) -> None:
        self._name = str(Path(name).resolve()) if Path(name).is_dir() else name
        self.config = {"@misc": "spacy_stwr.Bert.v1", "name": self._name}
        self.config |= {"width": width, "layers": layers}
        self.width, self._layers, self._checksum = width, layers, ""

    @cached_property
    def _loaded(self) -> tuple[Any, Splitter]:
        folder = find_encoder(self._name, self.width)
        if checksum(folder) != self._checksum:
            raise PipelineError(f"{folder}: this is not the encoder that the tagger learned on.")
        encoder = load_model(folder).requires_grad_(False).eval().to(get_torch_default_device())
        if in_8_bits():
            speed_up_frozen_layers(encoder)
        return encoder, Splitter(load_vocabulary(folder), limit=read_limit(folder))

    def initialize(self) -> None:
        self._checksum = checksum(find_encoder(self._name, self.width))

    def _encode(self, row: Ints) -> Floats:
        with torch.no_grad():
            states = self._loaded[0](input_ids=pad([row]), output_hidden_states=True).hidden_states
        return torch.cat(states[-self._layers :]).mean(dim=0).cpu().numpy()

    def predict(self, excerpts: Sequence[Excerpt]) -> list[Floats]:
        split = map(self._loaded[1], excerpts)
        return [pieces.pool([*map(self._encode, pieces.rows)]) for pieces in split]

    def to_files(self) -> dict[str, bytes]:
        return {_FILE: self._checksum.encode()}

    def from_files(self, files: Files) -> None:
        self._checksum = files[_FILE].decode()
