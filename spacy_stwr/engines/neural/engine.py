"""The neural engines, `compact` and `transformer`: an embedder, the tagger, and the heads."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from spacy_stwr.arrays import Floats
from spacy_stwr.engines.composite import Composite
from spacy_stwr.engines.embedders.embedder import Embedder, Excerpt
from spacy_stwr.engines.neural.heads.judging import Heads
from spacy_stwr.engines.neural.shape import CHANNELS
from spacy_stwr.engines.neural.tagged import Tagged
from spacy_stwr.engines.neural.tagger import Tagger
from spacy_stwr.engines.protocol import Files, Prediction, Proposer, TrainingExample
from spacy_stwr.engines.windows import Window, plan_windows
from spacy_stwr.german.context import CONTEXT_NAMES, describe_context
from spacy_stwr.german.lexicon import REPORTING_WORDS
from spacy_stwr.german.lists import shipped_lists, take_lists
from spacy_stwr.german.narration import NARRATION_NAMES, describe_narration
from spacy_stwr.german.words import Words
from spacy_stwr.progress import report

# By whether the engine sees how the whole book is told.
NAMES = {False: "spacy_stwr.Neural.v1", True: "spacy_stwr.Neural.v2"}
# So many batches are embedded in one step, if the embedder goes by form.
_BATCHES_BY_FORM = 4


def _excerpt(words: Words, start: int, end: int) -> Excerpt:
    return Excerpt(words.forms[start:end], bool(words.depth[start] > words.opens[start]))


class NeuralEngine(Composite):
    _parts: tuple[Embedder, Tagger, Heads]

    def __init__(
        self,
        embedder: Embedder,
        *,
        hidden: int,
        depth: int,
        vectors: int,
        window: int,
        margin: int,
        sees_narration: bool,
    ) -> None:
        shape = {"hidden": hidden, "depth": depth, "vectors": vectors}
        self.config: dict[str, Any] = {"@misc": NAMES[sees_narration], "embedder": embedder.config}
        self.config |= shape | {"window": window, "margin": margin}
        self._embedder, self._sees_narration = embedder, sees_narration
        features = len(CONTEXT_NAMES) + len(NARRATION_NAMES) * sees_narration
        self._tagger = Tagger(inputs=embedder.width + features, **shape)
        self._heads = Heads(vectors=vectors)
        self._parts = (self._embedder, self._tagger, self._heads)
        self._plan = partial(plan_windows, size=window, margin=margin)
        self._width = len(CHANNELS) + vectors
        self.lists = take_lists(shipped_lists().files, [REPORTING_WORDS])

    def _describe(self, words: Words, narration: Floats | None = None) -> Floats:
        context = describe_context(words)
        if not self._sees_narration:
            return context
        rows = (
            describe_narration(words)
            if narration is None
            else numpy.tile(narration, (len(words), 1))
        )
        return numpy.hstack([context, rows])

    def predict(self, doc: Doc, words: Words) -> Prediction:
        return self.predict_joined(words)

    def _plan_batches(self, words: Words) -> Iterator[list[Window]]:
        """The tagger quantises a batch as a whole, so none has windows of two texts."""
        for start, end in pairwise(words.edges):
            windows = [Window(*(start + place for place in w)) for w in self._plan(end - start)]
            yield from minibatch(windows, self._embedder.batch_size)

    def predict_joined(self, words: Words) -> Prediction:
        context = self._describe(words)
        outputs = numpy.empty((len(words), self._width), dtype=numpy.float32)
        at_a_time = _BATCHES_BY_FORM if self._embedder.goes_by_form else 1
        for batches in minibatch(self._plan_batches(words), at_a_time):
            excerpts = [_excerpt(words, w.start, w.end) for batch in batches for w in batch]
            vectors = iter(self._embedder.predict(excerpts))
            for batch in batches:
                shape = len(batch), batch[0].end - batch[0].start
                inputs = numpy.empty((*shape, self._embedder.width + context.shape[1]), "float32")
                for w, rows in zip(batch, inputs, strict=True):
                    numpy.concatenate([next(vectors), context[w.start : w.end]], axis=1, out=rows)
                tagged_windows = self._tagger.predict(inputs)
                for window, rows in zip(batch, tagged_windows, strict=True):
                    outputs[window.keep_start : window.keep_end] = rows[window.kept]
            report(batches[-1][-1].keep_end, len(words))
        tagged = Tagged(outputs, words, (0, len(words)))
        judge = partial(self._heads.judge, tagged, self.lists.lexicon)
        return Prediction(CHANNELS, tagged.scores, judge, tagged.vectors)

    def initialize(
        self, examples: Callable[[], Iterable[TrainingExample]], nlp: Language | None
    ) -> None:
        for part in self._parts:
            part.initialize()

    def update(
        self, examples: Sequence[TrainingExample], *, propose: Proposer, drop: float
    ) -> dict[str, float]:
        plans = [self._plan(len(example.targets)) for example in examples]
        excerpts, contexts = [], []
        for example, plan in zip(examples, plans, strict=True):
            offset, context = example.focus[0], self._describe(example.words, example.narration)
            excerpts += [_excerpt(example.words, offset + w.start, offset + w.end) for w in plan]
            contexts += [context[offset + w.start : offset + w.end] for w in plan]
        vectors, backprop_embedder = self._embedder.begin_update(excerpts, drop=drop)
        inputs = [numpy.hstack(pair) for pair in zip(vectors, contexts, strict=True)]
        tagged_windows, backprop_tagger = self._tagger.begin_update(inputs, drop=drop)

        losses = dict.fromkeys(["words", "vectors", "stretches", "links"], 0.0)
        remaining, gradients = iter(tagged_windows), []
        scale = 1 / sum(len(example.targets) for example in examples)
        for example, plan in zip(examples, plans, strict=True):
            outputs = numpy.concatenate([next(remaining)[window.kept] for window in plan])
            gradient = self._learn(example, outputs, propose, scale, losses)
            gradients += [self._share(gradient, window) for window in plan]
        backprop_embedder([rows[:, : self._embedder.width] for rows in backprop_tagger(gradients)])
        return losses

    def _learn(
        self,
        example: TrainingExample,
        outputs: Floats,
        propose: Proposer,
        scale: float,
        losses: dict,
    ) -> Floats:
        """Train the heads on one example, and return the gradient of the tagger's outputs."""
        import torch

        from spacy_stwr.engines.neural.losses import find_word_losses

        tagged = Tagged(outputs, example.words, example.focus)
        proposed = propose(Prediction(CHANNELS, tagged.scores))
        tensor = torch.from_numpy(outputs).requires_grad_()
        logits, vectors = tensor[:, : len(CHANNELS)], tensor[:, len(CHANNELS) :]
        found = find_word_losses(logits, vectors, example)
        found |= self._heads.find_losses(tagged, vectors, proposed, example)
        (scale * torch.stack(list(found.values())).sum()).backward()
        for name, loss in found.items():
            losses[name] += scale * loss.item()
        assert tensor.grad is not None
        return tensor.grad.numpy()

    def to_files(self) -> dict[str, bytes]:
        return {**super().to_files(), **self.lists.files}

    def from_files(self, files: Files) -> None:
        super().from_files(files)
        self.lists = take_lists(files, [REPORTING_WORDS])

    def _share(self, gradient: Floats, window: Window) -> Floats:
        rows = numpy.zeros((window.end - window.start, self._width), dtype=numpy.float32)
        rows[window.kept] = gradient[window.keep_start : window.keep_end]
        return rows
