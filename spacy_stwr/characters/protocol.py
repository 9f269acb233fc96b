"""What every engine of `stwr_characters` offers. All offsets here count characters."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from thinc.api import Optimizer

from spacy_stwr.cast import Character
from spacy_stwr.engines.protocol import Files
from spacy_stwr.german.words import Words
from spacy_stwr.schema import Place, Record, Stretch


class Attribution(NamedTuple):
    """The cast, the one with most words first, and a copy of each stretch with its characters."""

    cast: list[Character]
    stretches: list[Stretch]


class Example(NamedTuple):
    """A text with labelled characters, and the stretches that a pipeline finds in it."""

    gold: Record
    stretches: list[Stretch]


class Finetuned(NamedTuple):
    """`engine` is new, or None if there was nothing to learn.

    For each example, `learned` has the gold stretches that were trained on. Each comes with the
    layers that had to be left out, because the engine could not have given their answer.
    """

    engine: "TrainableEngine | None"
    learned: list[dict[Place, set[str]]]


class Mending(Protocol):
    def mend(self, record: Record, start_char: int, end_char: int) -> list[int]:
        """Replace the stretches near an edit whose people change, and return their indexes."""


@runtime_checkable
class CharacterEngine(Protocol):
    """A model behind `stwr_characters`."""

    @property
    def name(self) -> str:
        """What outputs record."""

    @property
    def checksum(self) -> str:
        """Of all that decides the result."""

    def attribute(
        self, words: Words, stretches: Sequence[Stretch], given: Sequence[Character]
    ) -> Attribution:
        """Say who speaks to whom in one document, which has words, and stretches in text order.

        The given characters and the given layers of the stretches stay. `given` holds everyone
        whom those layers name.
        """

    def to_files(self) -> dict[str, bytes]:
        """The weights by file name. None of them is a pickle."""

    def from_files(self, files: Files, *, origin: object) -> None:
        """Take over the weights that `to_files` gave. Errors name the `origin`."""


@runtime_checkable
class TrainableEngine(CharacterEngine, Protocol):
    """An engine that runs here. It can learn, and it is quick enough to follow a key press."""

    def make_mender(self, record: Record) -> Mending:
        """Get ready to follow up a person's edits to a record."""

    def update(self, examples: Iterable[Example], *, drop: float) -> float:
        """Accumulate gradients for a batch, and return its loss."""

    def finish_update(self, optimizer: Optimizer) -> None:
        """Apply the accumulated gradients."""

    def finetune(self, examples: Sequence[Example], settings: Mapping[str, Any]) -> Finetuned:
        """Train a copy on the checked passages."""
