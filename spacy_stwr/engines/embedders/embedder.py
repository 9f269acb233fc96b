"""What turns words into vectors for a tagger."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy
from thinc.api import Optimizer

from spacy_stwr.arrays import Floats
from spacy_stwr.engines.composite import Part


class Excerpt(NamedTuple):
    """The words of one window, and whether a quotation is open where it begins."""

    forms: list[str]
    in_quotation: bool


@runtime_checkable
class Embedder(Part, Protocol):
    config: dict[str, Any]
    width: int
    # How many windows of a document to embed and tag at a time.
    batch_size: int
    # Whether a word's vector depends on its form alone.
    goes_by_form: bool

    def initialize(self) -> None: ...

    def predict(self, excerpts: Sequence[Excerpt]) -> list[Floats]:
        """Words × width for each excerpt. Unless `goes_by_form`, all are of one document."""

    def begin_update(
        self, excerpts: Sequence[Excerpt], *, drop: float
    ) -> tuple[list[Floats], Callable[[list[Floats]], None]]:
        """Like `predict`, with a callback that takes the gradients."""


class Frozen(ABC):
    """The base of the embedders that training leaves as they are."""

    config: dict[str, Any]
    width: int
    batch_size = 32
    goes_by_form = False

    @abstractmethod
    def predict(self, excerpts: Sequence[Excerpt]) -> list[Floats]: ...

    def begin_update(
        self, excerpts: Sequence[Excerpt], *, drop: float
    ) -> tuple[list[Floats], Callable[[list[Floats]], None]]:
        """Some words are hidden, as in a user's texts some are unknown."""
        vectors = self.predict(excerpts)
        shown = [rows * (numpy.random.random((len(rows), 1)) > drop / 2) for rows in vectors]
        return shown, lambda gradients: None

    def finish_update(self, optimizer: Optimizer) -> None:  # noqa: B027
        pass


def embed_by_form(
    excerpts: Sequence[Excerpt], embed: Callable[[list[str]], Floats]
) -> list[Floats]:
    """For embedders that ignore context: call `embed` once, on the distinct forms."""
    distinct = list(dict.fromkeys(chain.from_iterable(excerpt.forms for excerpt in excerpts)))
    vectors, number = embed(distinct), dict(zip(distinct, range(len(distinct)), strict=True))
    return [vectors.take(list(map(number.__getitem__, e.forms)), axis=0) for e in excerpts]
