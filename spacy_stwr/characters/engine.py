"""The built-in engine for characters: rules and three small networks."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from thinc.api import Optimizer

from spacy_stwr.cast import Character
from spacy_stwr.characters.attribution import attribute
from spacy_stwr.characters.dialogue.sentence import is_all_speech
from spacy_stwr.characters.documents import without_characters
from spacy_stwr.characters.mending import Mender
from spacy_stwr.characters.protocol import Attribution, Example, Finetuned, Mending
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.vocabulary import Vocabulary
from spacy_stwr.characters.weights import Weights, load_weights
from spacy_stwr.engines.protocol import Files
from spacy_stwr.engines.storage import read_files
from spacy_stwr.errors import require_extra
from spacy_stwr.german.words import Words
from spacy_stwr.schema import Record, Stretch

SHIPPED = Path(__file__).parent.parent / "data" / "characters"


def read_shipped_vocabulary() -> Vocabulary:
    """Which words are first names, titles and nouns for people."""
    return load_weights(read_files(SHIPPED), origin=SHIPPED).vocabulary


class BuiltInEngine:
    """Without `weights`, it is empty until `from_files` is called."""

    def __init__(self, weights: Weights | None = None) -> None:
        self.weights = weights or Weights(Vocabulary({}))
        self._checksum: str | None = None
        self._gradients: dict[tuple[str, str], Any] = {}

    @property
    def name(self) -> str:
        return self.weights.name

    @property
    def checksum(self) -> str:
        self._checksum = self._checksum or self.weights.find_checksum()
        return self._checksum

    def attribute(
        self, words: Words, stretches: Sequence[Stretch], given: Sequence[Character]
    ) -> Attribution:
        if not given and is_all_speech(words, stretches):
            return Attribution([], without_characters(stretches))
        return Attribution(*attribute(Text(words), stretches, given, self.weights))

    def make_mender(self, record: Record) -> Mending:
        return Mender(record, self.weights)

    def update(self, examples: Iterable[Example], *, drop: float) -> float:
        require_extra("train", "Training", "torch")
        from spacy_stwr.characters.learning.steps import find_gradients

        loss, gradients = find_gradients(examples, self.weights, drop)
        for key, gradient in gradients.items():
            self._gradients[key] = self._gradients.get(key, 0) + gradient
        return loss

    def finish_update(self, optimizer: Optimizer) -> None:
        for (part, name), gradient in self._gradients.items():
            arrays = getattr(self.weights, part)
            arrays[name], _ = optimizer((id(self), f"{part}.{name}"), arrays[name].copy(), gradient)
            self.weights.name, self._checksum = Weights.name, None
        self._gradients = {}

    def finetune(self, examples: Sequence[Example], settings: Mapping[str, Any]) -> Finetuned:
        require_extra("train", "Fine-tuning", "torch")
        from spacy_stwr.characters.learning.finetuning import finetune

        weights, learned = finetune(examples, self.weights, settings)
        return Finetuned(BuiltInEngine(weights) if weights else None, learned)

    def to_files(self) -> dict[str, bytes]:
        return self.weights.to_files()

    def from_files(self, files: Files, *, origin: object) -> None:
        self.weights, self._checksum = load_weights(files, origin=origin), None
