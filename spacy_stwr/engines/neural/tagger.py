"""The tagger of the neural engines: it learns with torch, and predicts with ONNX Runtime."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy
from thinc.api import Model, Optimizer

from spacy_stwr.arrays import Floats
from spacy_stwr.engines.backends.onnx_session import Session
from spacy_stwr.engines.protocol import Files
from spacy_stwr.errors import require_extra

if TYPE_CHECKING:
    from spacy_stwr.engines.neural.tagger_network import TaggerNetwork

_WEIGHTS, _EXPORT = "tagger.safetensors", "tagger.onnx"


class Tagger:
    """Word vectors in; for each word, a logit per channel and a vector for the heads out."""

    def __init__(self, **shape: int) -> None:
        self._shape = shape
        self._files: dict[str, bytes] = {}
        self._session: Session | None = None
        self._torch: tuple[TaggerNetwork, Model] | None = None

    def _trainable(self) -> tuple["TaggerNetwork", Model]:
        if self._torch is None:
            require_extra("train", "Training", "torch", "onnx")
            from spacy_stwr.engines.neural.tagger_network import TaggerNetwork, wrap

            network = TaggerNetwork(**self._shape)
            if self._files:
                network.from_safetensors(self._files[_WEIGHTS])
            self._torch = network, wrap(network)
        return self._torch

    def initialize(self) -> None:
        self._files, self._session, self._torch = {}, None, None
        self._trainable()

    def predict(self, windows: Floats) -> Floats:
        """Tag windows × words × inputs. They are quantised together, so never mix documents."""
        if self._session is None:
            self._session = Session(self.to_files()[_EXPORT], threads=1)
        return self._session(inputs=windows)[0]

    def begin_update(self, windows: list[Floats], *, drop: float) -> tuple[list[Floats], Callable]:
        """Tag windows of any lengths. The callback takes and returns a gradient for each."""
        _, model = self._trainable()
        groups = group_by_length([len(window) for window in windows], waste=0.4)
        passes = [model.begin_update(([windows[i] for i in group], drop)) for group in groups]
        places = numpy.argsort(numpy.concatenate(groups))

        def backprop(gradients: list[Floats]) -> list[Floats]:
            rows = [
                row
                for group, (_, callback) in zip(groups, passes, strict=True)
                for row in callback([gradients[i] for i in group])
            ]
            return [rows[place] for place in places]

        rows = [row for outputs, _ in passes for row in outputs]
        return [rows[place] for place in places], backprop

    def finish_update(self, optimizer: Optimizer) -> None:
        self._trainable()[1].finish_update(optimizer)
        self._files, self._session = {}, None

    def to_files(self) -> dict[str, bytes]:
        if not self._files:
            network, _ = self._trainable()
            self._files = {_WEIGHTS: network.to_safetensors(), _EXPORT: network.to_onnx()}
        return self._files

    def from_files(self, files: Files) -> None:
        self._files = {name: files[name] for name in (_WEIGHTS, _EXPORT)}
        self._session, self._torch = None, None


def group_by_length(lengths: list[int], *, waste: float) -> list[list[int]]:
    """Group indices so that padding is at most the share `waste` of any row."""
    groups: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if not groups or lengths[index] < (1 - waste) * lengths[groups[-1][0]]:
            groups.append([])
        groups[-1].append(index)
    return groups
