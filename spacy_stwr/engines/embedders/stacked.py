"""Two embedders as one, with their vectors side by side."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy

from spacy_stwr.arrays import Floats
from spacy_stwr.engines.composite import Composite
from spacy_stwr.engines.embedders.embedder import Embedder, Excerpt, embed_by_form


def _join(parts: Sequence[list[Floats]]) -> list[Floats]:
    return [numpy.concatenate(rows, axis=1) for rows in zip(*parts, strict=True)]


class Stacked(Composite):
    _parts: tuple[Embedder, Embedder]

    def __init__(self, first: Embedder, second: Embedder) -> None:
        self.config: dict[str, Any] = {"@misc": "spacy_stwr.Stacked.v1"}
        self.config |= {"first": first.config, "second": second.config}
        self._parts = first, second
        self.width = sum(part.width for part in self._parts)
        self.batch_size = min(part.batch_size for part in self._parts)
        self.goes_by_form = all(part.goes_by_form for part in self._parts)

    def initialize(self) -> None:
        for part in self._parts:
            part.initialize()

    def _embed(self, excerpts: Sequence[Excerpt]) -> list[Floats]:
        return _join([part.predict(excerpts) for part in self._parts])

    def predict(self, excerpts: Sequence[Excerpt]) -> list[Floats]:
        if not self.goes_by_form:
            return self._embed(excerpts)
        return embed_by_form(excerpts, lambda forms: self._embed([Excerpt(forms, False)])[0])

    def begin_update(
        self, excerpts: Sequence[Excerpt], *, drop: float
    ) -> tuple[list[Floats], Callable[[list[Floats]], None]]:
        passes = [part.begin_update(excerpts, drop=drop) for part in self._parts]

        def backprop(gradients: list[Floats]) -> None:
            start = 0
            for part, (_, callback) in zip(self._parts, passes, strict=True):
                callback([rows[:, start : start + part.width] for rows in gradients])
                start += part.width

        return _join([vectors for vectors, _ in passes]), backprop
