"""Train the built-in engine. Each network learns on what the trained ones before it have found."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy

from spacy_stwr.cast import WORDS, Character
from spacy_stwr.characters.attribution import TextAnalysis, apply_roles
from spacy_stwr.characters.engine import BuiltInEngine
from spacy_stwr.characters.linking.clusters import find_clusters
from spacy_stwr.characters.linking.rounds import ROUNDS, THRESHOLDS, link_round
from spacy_stwr.characters.mentions.tagger import Tagger
from spacy_stwr.characters.mentions.usage import Usage
from spacy_stwr.characters.network import Inputs
from spacy_stwr.characters.training import examples
from spacy_stwr.characters.training.datasets import ChoiceDataset, DialogueDataset
from spacy_stwr.characters.training.examples import Choices
from spacy_stwr.characters.training.fitting import Settings, fit
from spacy_stwr.characters.training.labels import Labels
from spacy_stwr.characters.turns import make_turns
from spacy_stwr.characters.weights import (
    CONFIDENCE,
    CONTEXT,
    DIALOGUE,
    GENDER,
    TAGGER,
    read_shipped_weights,
)
from spacy_stwr.errors import InputError
from spacy_stwr.evaluation.characters import CharacterComparison
from spacy_stwr.training.characters.books import Book
from spacy_stwr.training.characters.tags import make_tagger_examples
from spacy_stwr.training.characters.vocabulary import make_vocabulary

_NETWORKS = (TAGGER, GENDER, *ROUNDS, DIALOGUE, CONTEXT, CONFIDENCE)
# A text, and the cast that is given with it.
_View = tuple[Book, Sequence[Character]]
_Text = tuple[TextAnalysis, list[Labels]]


@dataclass(frozen=True)
class Views:
    """How each labelled passage of a long text is read, besides in its whole book.

    The share `with_cast` of the passages is read with its cast, and with `context` on both sides.
    `excerpts` of up to `excerpt_length` stand for short texts. Lengths count characters.
    """

    with_cast: float
    context: int
    excerpts: int
    excerpt_length: int
    seed: int

    def make(self, books: Iterable[Book]) -> Iterator[_View]:
        random = numpy.random.default_rng(self.seed)
        for book in books:
            yield book, []
            for gold in book.golds if len(book.golds[0].text) > 2 * self.excerpt_length else ():
                checked = gold.checked or [(0, len(gold.text))]
                start, end = checked[0][0], checked[-1][1]
                if random.random() < self.with_cast:
                    yield book.cut(gold, start - self.context, end + self.context), gold.cast or []
                for first in random.integers(start, end, self.excerpts).tolist():
                    length = int(self.excerpt_length * random.random() ** 2)
                    if (excerpt := book.cut(gold, first, first + length)).stretches:
                        yield excerpt, []


def _make_confidence_examples(book: Book, analysis: TextAnalysis) -> Choices | None:
    roles, features = analysis.predict(analysis.turns)
    cast, stretches = apply_roles(analysis, roles)
    numbers = {stretch.place: number for number, stretch in enumerate(stretches)}
    rows, right = [], []
    for gold in book.golds:
        both = CharacterComparison(
            gold, replace(gold, stretches=stretches, cast=list(cast.values()))
        )
        for theirs, ours in both.pairs:
            if ours and ours.characters and len(theirs.characters) == 1:
                rows.append(numbers[ours.place])
                right.append(both.agree(ours.characters, theirs.characters))
    if not rows:
        return None
    inputs = Inputs.without_candidates({name: own[rows] for name, own in features.items()})
    return Choices(inputs, numpy.array(right)[:, None] == [False, True])


class Recipe:
    """The settings of configs/characters.cfg. Wrong ones raise a KeyError or a TypeError."""

    def __init__(self, settings: Mapping[str, Any], log: Callable[[str], None]) -> None:
        self.views, self._log = Views(**settings["views"]), log
        self._settings = {name: Settings(**settings[name]) for name in _NETWORKS}
        thresholds = {name: float(settings["thresholds"][name]) for name in THRESHOLDS}
        self.weights = replace(read_shipped_weights(), thresholds=thresholds)
        self.weights.name = settings["run"]["name"]

    def fit(self, name: str, found: Iterable[Choices | None]) -> None:
        parts = list(filter(None, found))
        if not any(part.weights.any() for part in parts):
            self._log(f"{name}: the gold has no examples, so the shipped network is kept")
            return
        dataset = ChoiceDataset(parts)
        parts.clear()
        self._log(f"{name}: training on {len(dataset.candidates):,} examples")
        self.weights.networks[name] = fit(dataset, self._settings[name], self._log)

    def make_tagger_examples(self, book: Book) -> Iterator[Choices | None]:
        vocabulary = self.weights.vocabulary
        tagger = Tagger(Usage(book.text, make_turns(book.text, book.stretches)), vocabulary)
        return (make_tagger_examples(gold, tagger, vocabulary) for gold in book.golds)

    def read(self, view: _View) -> _Text:
        book, cast = view
        analysis = TextAnalysis(book.text, book.stretches, cast, self.weights)
        return analysis, [Labels(gold, analysis) for gold in book.golds]

    def fit_linking(self, texts: Sequence[_Text]) -> None:
        networks, thresholds = self.weights.networks, self.weights.thresholds
        self.fit(GENDER, (examples.make_gender_examples(one) for _, own in texts for one in own))
        for analysis, _ in texts:
            analysis.people = find_clusters(analysis.mentions, analysis.claims, networks[GENDER])
        for name in ROUNDS:
            found = (examples.make_link_examples(name, r.people, labels) for r, labels in texts)
            self.fit(name, (part for own in found for part in own))
            for r, _ in texts:
                r.people = link_round(name, r.people, r.cooccurrences, networks[name], thresholds)

    def fit_dialogue(self, texts: Sequence[_Text]) -> None:
        """Train both passes. The second needs a first pass that errs as it would on a new book.

        So each member of the first pass's ensemble is trained without some of the books, and then
        predicts those books for the second pass.
        """
        settings, networks = self._settings[DIALOGUE], self.weights.networks
        books = [labels[0].gold.id.partition("-")[0] for _, labels in texts]
        folds = [zlib.crc32(book.encode()) % settings.members for book in books]
        found = [list(examples.make_dialogue_examples(*text)) for text in texts]
        if not (everything := [part for own in found for part in own]):
            raise InputError(
                "The gold has too few stretches with characters to train on. Label more of them."
            )
        members = []
        for left_out in range(settings.members):
            parts = [
                p for own, fold in zip(found, folds, strict=True) if fold != left_out for p in own
            ]
            dataset = DialogueDataset(parts or everything)
            self._log(f"{DIALOGUE}: training on {len(dataset.candidates):,} examples")
            own = replace(settings, members=1, seed=settings.seed + left_out)
            members.append(fit(dataset, own, self._log))
        del found, everything, parts
        arrays = {n: numpy.concatenate([m.arrays[n] for m in members]) for n in members[0].arrays}
        networks[DIALOGUE] = replace(members[0], arrays=arrays)
        passes = zip(texts, folds, strict=True)
        dataset = DialogueDataset(
            [
                p
                for text, fold in passes
                for p in examples.make_context_examples(*text, members[fold])
            ]
        )
        networks[CONTEXT] = fit(dataset, self._settings[CONTEXT], self._log)

    def fit_confidence(self, dev: Sequence[Book]) -> None:
        """Train on dev, because the other networks are overconfident on their training texts."""
        views = replace(self.views, with_cast=0.5, context=10**9).make(dev)
        self.fit(CONFIDENCE, (_make_confidence_examples(v[0], self.read(v)[0]) for v in views))

    def train(self, books: Sequence[Book], dev: Sequence[Book]) -> BuiltInEngine:
        views = list(self.views.make(books))
        # The shipped tagger knows its own vocabulary only.
        if any(WORDS in gold.meta for book in books for gold in book.golds):
            self.weights.vocabulary = make_vocabulary(book.text for book in books)
        tagged = (self.make_tagger_examples(book) for book, cast in views if not cast)
        self.fit(TAGGER, (part for own in tagged for part in own))
        texts = list(map(self.read, views))
        self.fit_linking(texts)
        self.fit_dialogue(texts)
        self.fit_confidence(dev)
        return BuiltInEngine(self.weights)
