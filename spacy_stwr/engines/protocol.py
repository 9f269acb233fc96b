"""What every engine offers, and what it gets to learn from. All offsets here count words."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, runtime_checkable

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Optimizer

from spacy_stwr.arrays import Bools, Floats
from spacy_stwr.german.lists import WordLists
from spacy_stwr.german.words import Words
from spacy_stwr.schema import MEDIA, NONFACTUAL, ROLES, TYPES, Extent

# A tier holds stretches that cannot overlap: a type's outermost ones, or those inside them.
TIERS = {name: name for name in TYPES} | {f"nested_{name}": name for name in TYPES}
CONTINUES = "continues"
# All that an example teaches. They grow with the schema, so an engine picks its own by name.
CHANNELS = (
    *TIERS,
    *(f"{tier}_start" for tier in TIERS),
    *(f"{tier}_end" for tier in TIERS),
    CONTINUES,
    *MEDIA,
    NONFACTUAL,
    *ROLES,
)
COLUMN = {channel: column for column, channel in enumerate(CHANNELS)}

Files = Mapping[str, bytes]


class Candidate(NamedTuple):
    """A stretch as the decoder finds it."""

    start: int
    end: int
    type: str


@dataclass(slots=True)
class Verdict:
    """What an engine says about one whole stretch. `score` is the probability that it is real.

    `nonfactual` is a probability too.
    """

    score: float
    medium: str | None = None
    nonfactual: float | None = None
    links: dict[str, list[Extent]] = field(default_factory=dict)


@dataclass
class Prediction:
    """Probabilities as words × channels, and optionally a judge of whole stretches.

    Of CHANNELS, only the four types are obligatory. `vectors` are what the judge reads, a row for
    each word; a student can learn from them. `units` are the runs of words that the engine scores
    as wholes, if it does not score each word by itself.
    """

    channels: Sequence[str]
    scores: Floats
    judge: Callable[[Sequence[Candidate]], list[Verdict]] | None = None
    vectors: Floats | None = None
    units: Sequence[Extent] = ()

    def channel(self, name: str) -> Floats | None:
        return self.scores[:, self.channels.index(name)] if name in self.channels else None


@dataclass(slots=True)
class Gold:
    """A labelled stretch. `media` is empty, and `nonfactual` None, where they are unknown."""

    candidate: Candidate
    media: tuple[str, ...]
    nonfactual: bool | None
    links: dict[str, list[Extent]]


@dataclass
class TrainingExample:
    """A text to learn from: `targets` and `known` are words × CHANNELS.

    `known` is 0 where a target must be left out of the loss. Of `words`, only those in `focus`
    belong to `doc` and have rows in the arrays; the others surround them as context. `gold`
    counts from the start of the focus. `vectors` are a teacher's, after whitening,
    and all zeros for a word that it did not see. `checked` says which rows are gold, where
    not all are. `narration` has the book's NARRATION_NAMES, if `words` are only a part of it.
    """

    doc: Doc
    words: Words
    focus: Extent
    targets: Floats
    known: Floats
    gold: list[Gold]
    annotated: tuple[str, ...]
    vectors: Floats | None = None
    checked: Bools | None = None
    narration: Floats | None = None

    def can_judge(self, candidate: Candidate) -> bool:
        """Whether gold says if there is such a stretch."""
        rows = slice(candidate.start, candidate.end)
        is_checked = self.checked is None or self.checked[rows].all()
        return bool(is_checked and self.known[rows, COLUMN[candidate.type]].mean() > 0.5)


Proposer = Callable[[Prediction], list[Candidate]]


@runtime_checkable
class Engine(Protocol):
    """A model behind `stwr_classifier`."""

    @property
    def config(self) -> dict[str, Any]:
        """The registered config block that builds an untrained engine of this shape."""

    def predict(self, doc: Doc, words: Words) -> Prediction:
        """Score the words of one document. `words` is never empty."""

    def initialize(
        self, examples: Callable[[], Iterable[TrainingExample]], nlp: Language | None
    ) -> None:
        """Reset the weights. An engine that does not learn step by step learns everything here."""

    def update(
        self, examples: Sequence[TrainingExample], *, propose: Proposer, drop: float
    ) -> dict[str, float]:
        """Accumulate gradients for a batch, and return its losses by name."""

    def finish_update(self, optimizer: Optimizer) -> None:
        """Apply the accumulated gradients."""

    def to_files(self) -> dict[str, bytes]:
        """The weights by file name. None of them is a pickle."""

    def from_files(self, files: Files) -> None:
        """Take over the weights that `to_files` gave."""


@runtime_checkable
class ReadsJoined(Protocol):
    """An engine that needs no Doc, and so can take many short texts in one step."""

    def predict_joined(self, words: Words) -> Prediction:
        """Score what `join_words` gave. Each part gets what it would get alone."""


@runtime_checkable
class HoldsLists(Protocol):
    """An engine whose result depends on word lists. They are among its files."""

    lists: WordLists
