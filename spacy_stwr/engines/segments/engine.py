"""Connects the segment classifiers to `stwr_classifier`."""

import io
import json
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Any
from zipfile import BadZipFile

import numpy
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from thinc.api import Optimizer

from spacy_stwr.arrays import Bools
from spacy_stwr.engines.protocol import COLUMN, Files, Prediction, Proposer, TrainingExample
from spacy_stwr.engines.segments.model import SegmentModel
from spacy_stwr.engines.segments.table import Rows, Table, find_work
from spacy_stwr.engines.segments.trimming import CHANNELS, score_words
from spacy_stwr.errors import PipelineError, require_extra
from spacy_stwr.features.extraction import get_names, get_segments, read_features
from spacy_stwr.features.history import REACH
from spacy_stwr.features.view import View
from spacy_stwr.german.lists import WordLists, take_lists
from spacy_stwr.german.words import Words
from spacy_stwr.schema import DIRECT, TYPES

BUILDER = "spacy_stwr.SegmentEngine.v1"
_NAMES, _CLASSIFIERS = "features.json", "classifiers.npz"
_USER = "The features engine"
# In words.
_LONG_SPEECH = 200


def lacks_narration(words: Words, direct: Bools) -> bool:
    """A text from inside one speech. It has no marks, and teaches that "ich" means speech."""
    return len(words) > _LONG_SPEECH and not words.quotations and direct.mean() > 0.9


def _make_rows(example: TrainingExample, segments: SpanGroup) -> Rows:
    """A segment is positive if a stretch of the type touches it."""
    columns = [COLUMN[name] for name in TYPES]
    extents = [slice(*example.words.find(span.start_char, span.end_char)) for span in segments]
    targets, masks = example.targets[:, columns] >= 0.5, example.known[:, columns] > 0
    labels = numpy.array([targets[extent].any(axis=0) for extent in extents])
    known = numpy.array([masks[extent].all(axis=0) for extent in extents])
    direct = TYPES.index(DIRECT)
    known[:, direct] &= not lacks_narration(example.words, labels[:, direct])
    meta = example.doc._.stwr_meta
    work = find_work(meta.get("id") or example.doc.text, meta)
    return Rows(read_features(list(segments), get_names(segments)), labels, known, work)


class SegmentEngine:
    """It reads the segments' features, except those whose names match a pattern in `exclude`."""

    def __init__(self, model: SegmentModel, *, exclude: Sequence[str], lists: WordLists) -> None:
        self.model, self.exclude, self.lists = model, list(exclude), lists

    @property
    def config(self) -> dict[str, Any]:
        recipes = self.model.recipes
        return {
            "@misc": BUILDER,
            "learners": {name: recipe.learner.config for name, recipe in recipes.items()},
            "balancers": {name: r.balancer.config for name, r in recipes.items() if r.balancer},
            "history": self.model.history,
            "lookahead": self.model.lookahead,
            "folds": self.model.folds,
            "exclude": self.exclude,
        }

    def _read(self, segments: SpanGroup, rows: range) -> Table:
        if missing := set(self.model.names).difference(get_names(segments)):
            raise PipelineError(
                f"These weights read the feature {min(missing)!r}, which the segments lack. "
                "Run 'stwr_features' of the release that they were trained with."
            )
        values = read_features([segments[row] for row in rows], self.model.names)
        return Table.unlabelled(self.model.names, values)

    def predict(self, doc: Doc, words: Words) -> Prediction:
        segments = get_segments(doc, user=_USER)
        probabilities = self.model.predict(self._read(segments, range(len(segments))))
        view = View(doc, list(segments), self.lists, words)
        units = zip(*view.tokens.edges[[view.starts, view.ends]].tolist(), strict=True)
        return Prediction(CHANNELS, score_words(view, probabilities), units=list(units))

    def explain(self, span: Span) -> list[tuple[str, float, float]]:
        """Each feature's name, value and weight, as means over the segments of the span."""
        segments = get_segments(span.doc, user=_USER)
        first = bisect_right(segments, span.start, key=attrgetter("end"))
        last = bisect_left(segments, span.end, key=attrgetter("start"))
        if first >= last:
            raise PipelineError(f"{span.text!r} is not in any segment, so no feature explains it.")
        rows = range(max(first - REACH, 0), min(last + REACH, len(segments)))
        table = self.model.complete(self._read(segments, rows))
        table = table.take(numpy.arange(first, last) - rows.start)
        values, weights = table.values.mean(0), self.model.explain(table, span.label_).mean(0)
        return list(zip(table.names, values.tolist(), weights.tolist(), strict=True))

    def initialize(
        self, examples: Callable[[], Iterable[TrainingExample]], nlp: Language | None
    ) -> None:
        require_extra("features", "Training the features engine", "sklearn", "imblearn")
        names: Sequence[str] = ()
        documents = []
        for example in examples():
            segments = get_segments(example.doc, user=_USER)
            documents.append(_make_rows(example, segments))
            names = get_names(segments)
        self.model.fit(Table.join(names, documents).without(self.exclude))

    def update(
        self, examples: Sequence[TrainingExample], *, propose: Proposer, drop: float
    ) -> dict[str, float]:
        """Everything was learnt in `initialize`."""
        return {}

    def finish_update(self, optimizer: Optimizer) -> None:
        """There are no gradients."""

    def to_files(self) -> dict[str, bytes]:
        arrays: dict[str, Any] = {
            f"{number}.{name}.{key}": array
            for number, stage in enumerate(self.model.stages)
            for name, fitted in stage.items()
            for key, array in fitted.items()
        }
        numpy.savez_compressed(archive := io.BytesIO(), **arrays)
        names = json.dumps(list(self.model.names), ensure_ascii=False, indent=0) + "\n"
        return {_NAMES: names.encode(), _CLASSIFIERS: archive.getvalue(), **self.lists.files}

    def from_files(self, files: Files) -> None:
        stages: dict[str, Any] = {}
        try:
            with numpy.load(io.BytesIO(files[_CLASSIFIERS]), allow_pickle=False) as arrays:
                for place, array in arrays.items():
                    number, name, key = place.split(".")
                    stages.setdefault(number, {}).setdefault(name, {})[key] = array
        except (BadZipFile, EOFError, zlib.error) as error:
            raise ValueError(f"{_CLASSIFIERS}: {error}") from error
        self.model.names, self.model.stages = json.loads(files[_NAMES]), list(stages.values())
        self.lists = take_lists(files)
