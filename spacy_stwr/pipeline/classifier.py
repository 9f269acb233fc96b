"""The `stwr_classifier` component."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, noop

from spacy_stwr.decoding.extents import propose
from spacy_stwr.decoding.marked_turns import Turn, add_turns
from spacy_stwr.decoding.settings import Decoding, read_decoding
from spacy_stwr.decoding.stretches import find_stretches, find_stretches_of_parts
from spacy_stwr.engines import storage
from spacy_stwr.engines.examples import make_example
from spacy_stwr.engines.protocol import Engine, Files, ReadsJoined, TrainingExample
from spacy_stwr.errors import PipelineError
from spacy_stwr.german.joined import join_words
from spacy_stwr.german.turns.finding import find_turns
from spacy_stwr.german.words import read_words
from spacy_stwr.records import get_source, set_found
from spacy_stwr.schema import CHECKSUM, TURNS, TYPES, VERSION, Stretch

FACTORY = "stwr_classifier"
_TOKENS_AT_A_TIME = 5000


@Language.factory(
    FACTORY,
    assigns=["doc.spans"],
    default_config={
        "engine": "compact",
        "thresholds": {},
        "scorer": {"@scorers": "spacy_stwr.Scorer.v1"},
    },
    default_score_weights={
        **{f"stwr_{name}_f": 0.15 for name in TYPES},
        "stwr_span_f": 0.2,
        "stwr_medium_acc": 0.1,
        "stwr_speakers_f": 0.1,
    },
)
def make_classifier(
    nlp: Language,
    name: str,
    engine: str | Engine,
    thresholds: dict[str, float],
    scorer: Callable | None,
) -> "Classifier":
    return Classifier(nlp.vocab, name, engine, thresholds, scorer)


def check_thresholds(thresholds: dict[str, float]) -> dict[str, float]:
    for name, value in thresholds.items():
        if name not in TYPES or not 0 < value <= 1:
            raise PipelineError(
                f"A threshold is a type ({', '.join(TYPES)}) with a probability above 0 and up "
                f"to 1, not {name!r} with {value!r}."
            )
    return dict(thresholds)


class Classifier(TrainablePipe):
    """Writes doc.spans["stwr"] and the extensions on its spans. What a person has set there stays.

    `engine` is the name or folder of trained weights, which load on first use and which training
    continues from, or an untrained engine.
    """

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        engine: str | Engine,
        thresholds: dict[str, float],
        scorer: Callable | None,
    ) -> None:
        self.vocab, self.name, self.scorer = vocab, name, scorer
        self.cfg: dict[str, Any] = {}
        # spaCy trains only components that have a model. The engine holds the real ones.
        self.model: Model = noop()
        self._engine = engine
        self.thresholds = check_thresholds(thresholds)
        self._weights: storage.Weights | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        return TYPES

    @property
    def weights(self) -> storage.Weights:
        if self._weights is None:
            if not isinstance(self._engine, str):
                raise PipelineError(f"'{self.name}' is untrained. Call nlp.initialize() first.")
            self.from_disk(storage.find_weights(self._engine))
        assert self._weights is not None
        return self._weights

    @property
    def engine(self) -> Engine:
        """The engine, trained or not."""
        if self._weights is None and not isinstance(self._engine, str):
            return self._engine
        return self.weights.engine

    @property
    def decoding(self) -> Decoding:
        tuned = read_decoding(self.weights.decoding)
        return replace(tuned, thresholds=tuned.thresholds | self.thresholds)

    @property
    def provenance(self) -> dict[str, Any]:
        """What outputs record of how they were made."""
        return {
            "package": VERSION,
            "weights": self.weights.name,
            "thresholds": self.decoding.thresholds,
            CHECKSUM: self.weights.checksum,
        }

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in _batch(stream, batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predict(self, docs: Iterable[Doc]) -> list[list[Stretch]]:
        """No document affects another's result."""
        engine, decoding = self.weights.engine, self.decoding
        texts = [(doc, read_words(doc)) for doc in docs]
        filled = [(doc, words) for doc, words in texts if words]
        if filled and isinstance(engine, ReadsJoined):
            joined = join_words([words for _, words in filled])
            found = find_stretches_of_parts(joined, engine.predict_joined(joined), decoding)
        else:
            found = [find_stretches(w, engine.predict(doc, w), decoding) for doc, w in filled]
        remaining = iter(found)
        return [
            add_turns(next(remaining), _read_turns(doc, words.text), words.text) if words else []
            for doc, words in texts
        ]

    def set_annotations(self, docs: Iterable[Doc], stretches: list[list[Stretch]]) -> None:
        provenance = self.provenance
        for doc, found in zip(docs, stretches, strict=True):
            own = {**provenance, "thresholds": dict(provenance["thresholds"])}
            set_found(doc, found, own)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        if isinstance(self._engine, str):
            self.from_disk(storage.find_weights(self._engine))
        else:
            self._weights = storage.Weights(self._engine, decoding=asdict(Decoding()))
            self._engine.initialize(lambda: _convert(get_examples()), nlp)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if batch := list(_convert(examples)):
            # The heads learn to reject, so they must see more than the decoder would keep.
            eager = partial(
                propose, thresholds=dict.fromkeys(TYPES, 0.3), rules=self.decoding.rules
            )
            learned = self.weights.engine.update(batch, propose=eager, drop=drop)
            losses[self.name] += sum(learned.values())
            if sgd:
                self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self.weights.engine.finish_update(sgd)
        self.weights.name, self.weights.digest = storage.Weights.name, None
        self.weights.steps += 1

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self.weights.to_files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Classifier":
        self._weights = _load(srsly.msgpack_loads(data), origin=self.name)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        storage.write_files(Path(path), self.weights.to_files())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Classifier":
        self._weights = _load(storage.read_files(Path(path)), origin=path)
        return self

    def __reduce__(self) -> tuple:
        """Sessions and torch hooks cannot be pickled, so a new process gets the files."""
        engine = self._engine if isinstance(self._engine, str) else self.weights.name
        arguments = (self.vocab, self.name, engine, self.thresholds, self.scorer)
        return Classifier, arguments, self.to_bytes() if self._weights else None

    def __setstate__(self, data: bytes) -> None:
        self.from_bytes(data)


def _read_turns(doc: Doc, text: str) -> list[Turn]:
    """The turns that the markup of the Doc's file shows, or else those that have a label."""
    source = get_source(doc)
    return source.get(TURNS) or [
        [turn.whole, *turn.spoken] for turn in find_turns(text, source.get("headings", ()))
    ]


def _load(files: Files, *, origin: object) -> storage.Weights:
    """The weights with all of the decoder's settings, so that a saved copy spells them out."""
    weights = storage.load_weights(files, origin=origin)
    try:
        return replace(weights, decoding=asdict(read_decoding(weights.decoding)))
    except (KeyError, TypeError) as error:
        raise PipelineError(f"{origin}: the decoder's settings are damaged: {error}") from error


def _batch(stream: Iterable[Doc], size: int) -> Iterator[list[Doc]]:
    docs: list[Doc] = []
    tokens = 0
    for doc in stream:
        docs.append(doc)
        tokens += len(doc)
        if len(docs) >= size or tokens >= _TOKENS_AT_A_TIME:
            yield docs
            docs, tokens = [], 0
    if docs:
        yield docs


def _convert(examples: Iterable[Example]) -> Iterator[TrainingExample]:
    made = (make_example(example.predicted, example.reference) for example in examples)
    return (example for example in made if len(example.targets))
