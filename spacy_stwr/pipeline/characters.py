"""The `stwr_characters` component."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, noop

from spacy_stwr.characters import documents
from spacy_stwr.characters.attribution import attribute
from spacy_stwr.characters.dialogue.sentence import is_all_speech
from spacy_stwr.characters.documents import Result
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.weights import SHIPPED, Weights, load_weights, read_weights
from spacy_stwr.engines.storage import write_files
from spacy_stwr.errors import PipelineError, require_extra
from spacy_stwr.german.words import read_plain_words
from spacy_stwr.pipeline import classifier
from spacy_stwr.pipeline.spancat import long_texts
from spacy_stwr.schema import SPANS_KEY

FACTORY = "stwr_characters"
_ENGINES = {classifier.FACTORY, long_texts.FACTORY}


@Language.factory(
    FACTORY,
    requires=["doc.spans"],
    assigns=["doc._.stwr_cast"],
    default_config={"weights": None, "scorer": {"@scorers": "spacy_stwr.CharacterScorer.v1"}},
    default_score_weights={"stwr_character_acc": 0.7, "stwr_addressee_acc": 0.3},
)
def make_characters(
    nlp: Language, name: str, weights: str | None, scorer: Callable | None
) -> "Characters":
    has_engine = not _ENGINES.isdisjoint(nlp.get_pipe_meta(n).factory for n in nlp.component_names)
    return Characters(nlp.vocab, name, weights, scorer, has_engine)


class Characters(TrainablePipe):
    """Writes doc._.stwr_cast, and the characters and addressees of doc.spans["stwr"].

    `folder` holds the weights, which load on first use and which training continues from. None
    means the shipped ones. With `has_engine`, a Doc without stretches passes: the user has turned
    the engine off.
    """

    def __init__(
        self, vocab: Vocab, name: str, folder: str | None, scorer: Callable | None, has_engine: bool
    ) -> None:
        self.vocab, self.name, self.scorer = vocab, name, scorer
        self.cfg: dict[str, Any] = {}
        # spaCy trains only components that have a model. The weights hold the real ones.
        self.model: Model = noop()
        self._folder, self._has_engine = folder, has_engine
        self._weights: Weights | None = None
        self._checksum: str | None = None
        self._gradients: dict[tuple[str, str], Any] = {}

    @property
    def weights(self) -> Weights:
        if self._weights is None:
            self.from_disk(self._folder or SHIPPED)
        assert self._weights is not None
        return self._weights

    @weights.setter
    def weights(self, trained: Weights) -> None:
        self._weights, self._checksum = trained, None

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for doc in stream:
            try:
                if SPANS_KEY in doc.spans or not self._has_engine:
                    self.set_annotations([doc], self.predict([doc]))
            except Exception as error:
                self.get_error_handler()(self.name, self, [doc], error)
            else:
                yield doc

    def _predict(self, doc: Doc) -> Result:
        if SPANS_KEY not in doc.spans:
            raise PipelineError(
                f"'{self.name}' needs stretches, but doc.spans[{SPANS_KEY!r}] is missing. "
                f"Add nlp.add_pipe('stwr_classifier', before={self.name!r})."
            )
        stretches, given = documents.read_input(doc)
        if not stretches or not (words := read_plain_words(doc)):
            return Result(given, given, stretches, stretches)
        if not given and is_all_speech(words, stretches):
            return Result([], [], stretches, documents.without_characters(stretches))
        cast, attributed = attribute(Text(words), stretches, given, self.weights)
        return Result(given, cast, stretches, attributed)

    def predict(self, docs: Iterable[Doc]) -> list[Result]:
        return list(map(self._predict, docs))

    def set_annotations(self, docs: Iterable[Doc], results: list[Result]) -> None:
        checksum = self._checksum = self._checksum or self.weights.find_checksum()
        for doc, result in zip(docs, results, strict=True):
            documents.write_result(doc, result, weights_name=self.weights.name, checksum=checksum)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        self.from_disk(self._folder or SHIPPED)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the references' characters, on the predicted stretches where there are any."""
        require_extra("train", "Training", "torch")
        from spacy_stwr.characters.learning.steps import find_gradients

        losses = {} if losses is None else losses
        loss, gradients = find_gradients(map(documents.read_example, examples), self.weights, drop)
        losses[self.name] = losses.get(self.name, 0.0) + loss
        for key, gradient in gradients.items():
            self._gradients[key] = self._gradients.get(key, 0) + gradient
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        for (part, name), gradient in self._gradients.items():
            arrays = getattr(self.weights, part)
            arrays[name], _ = sgd((id(self), f"{part}.{name}"), arrays[name].copy(), gradient)
            self.weights.name, self._checksum = Weights.name, None
        self._gradients = {}

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self.weights.to_files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Characters":
        self.weights = load_weights(srsly.msgpack_loads(data), origin=self.name)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_files(Path(path), self.weights.to_files())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Characters":
        self.weights = read_weights(Path(path))
        return self

    def __reduce__(self) -> tuple:
        arguments = (self.vocab, self.name, self._folder, self.scorer, self._has_engine)
        return Characters, arguments, self.to_bytes() if self._weights else None

    def __setstate__(self, data: bytes) -> None:
        self.from_bytes(data)
