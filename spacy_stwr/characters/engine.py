"""The built-in engine for characters: small networks that run on any machine."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from thinc.api import Optimizer

from spacy_stwr.cast import Character
from spacy_stwr.characters.attribution import TextAnalysis, attribute
from spacy_stwr.characters.documents import without_characters
from spacy_stwr.characters.protocol import Assistant, Attribution, Example, Finetuned
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.updating import BuiltInAssistant
from spacy_stwr.characters.vocabulary import Vocabulary
from spacy_stwr.characters.weights import DIALOGUE, Weights, load_weights
from spacy_stwr.characters.weights import SHIPPED as SHIPPED
from spacy_stwr.characters.weights import read_shipped_vocabulary as read_shipped_vocabulary
from spacy_stwr.engines.protocol import Files
from spacy_stwr.errors import require_extra
from spacy_stwr.german.words import Words
from spacy_stwr.schema import CHARACTERS, DIRECT, Record, Stretch


def _is_all_speech(words: Words, stretches: Sequence[Stretch]) -> bool:
    """Whether the text is a single speech without a frame, so that no speaker can be found.

    This is only a shortcut, for the many rows of a table that are like this.
    """
    first, *others = stretches
    has_speaker = first.frames or first.speakers or first.is_given(CHARACTERS)
    is_bare = not (others or has_speaker or first.manual)
    is_whole = first.start_char <= words.starts[0] and first.end_char >= words.ends[-1]
    return is_bare and is_whole and first.type == DIRECT


class BuiltInEngine:
    """Without `weights`, it is empty until `from_files` is called."""

    def __init__(self, weights: Weights | None = None) -> None:
        self.weights = weights or Weights(Vocabulary({}))
        self._checksum: str | None = None
        self._gradients: dict[str, Any] = {}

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
        if not given and _is_all_speech(words, stretches):
            return Attribution([], without_characters(stretches))
        cast, attributed = attribute(TextAnalysis(Text(words), stretches, given, self.weights))
        return Attribution(list(cast.values()), attributed)

    def make_assistant(self, record: Record) -> Assistant:
        return BuiltInAssistant(record, self.weights)

    def update(self, examples: Iterable[Example], *, drop: float) -> float:
        require_extra("train", "Training", "torch")
        from spacy_stwr.characters.training.updates import find_gradients

        loss, gradients = find_gradients(examples, self.weights, drop)
        for key, gradient in gradients.items():
            self._gradients[key] = self._gradients.get(key, 0) + gradient
        return loss

    def finish_update(self, optimizer: Optimizer) -> None:
        arrays: dict[str, Any] = self.weights.networks[DIALOGUE].arrays
        for name, gradient in self._gradients.items():
            arrays[name], _ = optimizer((id(self), name), arrays[name].copy(), gradient)
            self.weights.name, self._checksum = Weights.name, None
        self._gradients = {}

    def finetune(self, examples: Sequence[Example], settings: Mapping[str, Any]) -> Finetuned:
        require_extra("train", "Fine-tuning", "torch")
        from spacy_stwr.characters.training.updates import finetune

        weights, learned = finetune(examples, self.weights, settings)
        return Finetuned(BuiltInEngine(weights) if weights else None, learned)

    def to_files(self) -> dict[str, bytes]:
        return self.weights.to_files()

    def from_files(self, files: Files, *, origin: object) -> None:
        self.weights, self._checksum = load_weights(files, origin=origin), None
