"""What every engine of `stwr_characters` offers. All offsets here count characters."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

from thinc.api import Optimizer

from spacy_stwr.cast import Character
from spacy_stwr.engines.protocol import Files
from spacy_stwr.german.words import Words
from spacy_stwr.schema import Extent, Place, Record, Stretch

QuestionKind = Literal["same", "person", "narrator"]


class Attribution(NamedTuple):
    """The cast, sorted by words spoken, and a copy of each stretch with its characters."""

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


class Question(NamedTuple):
    """A doubt about the character `id`, who may be one of the `candidates`, the likeliest first.

    `kind` says what is most in doubt. `words` counts what the character says, and `passages` are
    the ranges of a few mentions or speeches by which to judge.
    """

    kind: QuestionKind
    id: str
    candidates: list[str]
    words: int
    passages: list[Extent]


class Assistant(Protocol):
    """Helps a person who reviews one text. The records that it gets are versions of that text.

    Their stretches are in text order. They are never changed, and share what they have in common.
    """

    def prepare(self, record: Record) -> None:
        """Precompute what the next edit will need."""

    def update(
        self, before: Record, after: Record, is_settled: Callable[[Stretch], bool]
    ) -> list[Stretch]:
        """Return the stretches of `after`, replacing those whose people change due to the edit.

        Only characters of the cast are used. Settled stretches and manual values are not changed.
        """

    def find_questions(self, record: Record) -> Iterator[Question]:
        """The open questions about the cast, the one that matters most first."""


@runtime_checkable
class CharacterEngine(Protocol):
    """A model behind `stwr_characters`."""

    @property
    def name(self) -> str:
        """The name that is recorded in outputs."""

    @property
    def checksum(self) -> str:
        """A checksum of everything that affects the result."""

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
        """Load the weights that `to_files` returned. Error messages name the `origin`."""


@runtime_checkable
class TrainableEngine(CharacterEngine, Protocol):
    """An engine that runs locally. It can be trained, and is fast enough for `review`."""

    def make_assistant(self, record: Record) -> Assistant:
        """Make the assistant for reviewing a record."""

    def update(self, examples: Iterable[Example], *, drop: float) -> float:
        """Accumulate gradients for a batch, and return its loss."""

    def finish_update(self, optimizer: Optimizer) -> None:
        """Apply the accumulated gradients."""

    def finetune(self, examples: Sequence[Example], settings: Mapping[str, Any]) -> Finetuned:
        """Train a copy on the checked passages."""
