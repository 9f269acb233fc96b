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
from spacy_stwr.characters.documents import Result
from spacy_stwr.characters.engine import SHIPPED, BuiltInEngine
from spacy_stwr.characters.labelled import LabelledSpeakers
from spacy_stwr.characters.protocol import CharacterEngine, TrainableEngine
from spacy_stwr.engines.storage import read_files, write_files
from spacy_stwr.errors import PipelineError
from spacy_stwr.german.turns.finding import find_turns
from spacy_stwr.german.words import read_plain_words
from spacy_stwr.pipeline import classifier
from spacy_stwr.pipeline.spancat import long_texts
from spacy_stwr.schema import SPANS_KEY

FACTORY = "stwr_characters"
_CLASSIFIERS = {classifier.FACTORY, long_texts.FACTORY}


@Language.factory(
    FACTORY,
    requires=["doc.spans"],
    assigns=["doc._.stwr_cast"],
    default_config={
        "engine": None,
        "weights": None,
        "scorer": {"@scorers": "spacy_stwr.CharacterScorer.v1"},
    },
    default_score_weights={"stwr_character_acc": 0.7, "stwr_addressee_acc": 0.3},
)
def make_characters(
    nlp: Language,
    name: str,
    engine: CharacterEngine | None,
    weights: str | None,
    scorer: Callable | None,
) -> "Characters":
    factories = (nlp.get_pipe_meta(name).factory for name in nlp.component_names)
    has_classifier = not _CLASSIFIERS.isdisjoint(factories)
    return Characters(nlp.vocab, name, engine or BuiltInEngine(), weights, scorer, has_classifier)


def load_engine(engine: CharacterEngine, folder: Path) -> None:
    engine.from_files(read_files(folder) if folder.is_dir() else {}, origin=folder)


class Characters(TrainablePipe):
    """Writes doc._.stwr_cast, and the characters and addressees of doc.spans["stwr"].

    `folder` holds the engine's weights, which load on first use and which training continues from.
    None means the shipped ones. With `has_classifier`, a Doc without stretches passes: the user
    has turned the classifier off.
    """

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        engine: CharacterEngine,
        folder: str | None,
        scorer: Callable | None,
        has_classifier: bool,
    ) -> None:
        self.vocab, self.name, self.scorer = vocab, name, scorer
        self.cfg: dict[str, Any] = {}
        # spaCy trains only components that have a model. The engine holds the real ones.
        self.model: Model = noop()
        self._engine, self._folder, self._has_classifier = engine, folder, has_classifier
        self._is_loaded = False

    @property
    def engine(self) -> CharacterEngine:
        if not self._is_loaded:
            self.from_disk(self._folder or SHIPPED)
        return self._engine

    @engine.setter
    def engine(self, trained: CharacterEngine) -> None:
        self._engine, self._is_loaded = trained, True

    @property
    def _trainable(self) -> TrainableEngine:
        if not isinstance(engine := self.engine, TrainableEngine):
            raise PipelineError(
                f"'{self.name}' uses the engine {engine.name}, which cannot be trained. "
                "Add the component to frozen_components in your training config."
            )
        return engine

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for doc in stream:
            try:
                if SPANS_KEY in doc.spans or not self._has_classifier:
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
        labelled = LabelledSpeakers(find_turns(words.text), stretches, given)
        cast, attributed = labelled.restore(
            self.engine.attribute(words, labelled.stretches, labelled.given)
        )
        return Result(given, cast, stretches, attributed)

    def predict(self, docs: Iterable[Doc]) -> list[Result]:
        return list(map(self._predict, docs))

    def set_annotations(self, docs: Iterable[Doc], results: list[Result]) -> None:
        name, checksum = self.engine.name, self.engine.checksum
        for doc, result in zip(docs, results, strict=True):
            documents.write_result(doc, result, weights_name=name, checksum=checksum)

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
        losses = {} if losses is None else losses
        loss = self._trainable.update(map(documents.read_example, examples), drop=drop)
        losses[self.name] = losses.get(self.name, 0.0) + loss
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self._trainable.finish_update(sgd)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self.engine.to_files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Characters":
        self._engine.from_files(srsly.msgpack_loads(data), origin=self.name)
        self._is_loaded = True
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_files(Path(path), self.engine.to_files())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Characters":
        load_engine(self._engine, Path(path))
        self._is_loaded = True
        return self

    def __reduce__(self) -> tuple:
        settings = (self._engine, self._folder, self.scorer, self._has_classifier)
        return Characters, (self.vocab, self.name, *settings), self._is_loaded

    def __setstate__(self, is_loaded: bool) -> None:
        self._is_loaded = is_loaded
