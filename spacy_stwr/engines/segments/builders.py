"""The registered builders of the features engine, its classifiers and its balancing methods."""

from pathlib import Path
from typing import Any

from spacy.util import registry

from spacy_stwr.engines.protocol import Engine
from spacy_stwr.engines.segments.balancing import Augment, Balancer, Oversample, Smote
from spacy_stwr.engines.segments.engine import BUILDER, SegmentEngine
from spacy_stwr.engines.segments.forest import Forest
from spacy_stwr.engines.segments.learners import Learner
from spacy_stwr.engines.segments.model import NONE, PREDICTED, Recipe, SegmentModel
from spacy_stwr.engines.segments.perceptron import Perceptron
from spacy_stwr.engines.segments.svm import Svm
from spacy_stwr.errors import PipelineError
from spacy_stwr.german.lists import read_lists, shipped_lists
from spacy_stwr.schema import TYPES


@registry.misc(BUILDER)
def build_segment_engine(
    learners: dict[str, Any],
    balancers: dict[str, Any],
    history: str,
    lookahead: bool,
    folds: int,
    exclude: list[str],
    lexicon: str | None = None,
) -> Engine:
    """Every type needs a learner, and may have a balancer.

    The word lists are those in the folder `lexicon`, once it exists, and else the shipped ones.

    spaCy checks a table's types before it builds the blocks in it, so they are checked here.
    """
    for blocks, kind in [(learners, Learner), (balancers, Balancer)]:
        if wrong := [block for block in blocks.values() if not isinstance(block, kind)]:
            raise PipelineError(f"{wrong[0]!r} is not a registered {kind.__name__.lower()}.")
    if set(learners) != set(TYPES) or not set(balancers) <= set(TYPES):
        raise PipelineError(
            f"Give a learner for each of {', '.join(TYPES)}, and balancers only for these. "
            f"Found learners for {sorted(learners)} and balancers for {sorted(balancers)}."
        )
    if history not in (NONE, PREDICTED):
        raise PipelineError(
            f"An engine's history is {NONE!r} or {PREDICTED!r}, not {history!r}. New text has no "
            "gold labels; `spacy-stwr tables` measures what they would bring."
        )
    recipes = {name: Recipe(learners[name], balancers.get(name)) for name in TYPES}
    lists = read_lists(Path(lexicon)) if lexicon and Path(lexicon).exists() else shipped_lists()
    model = SegmentModel(recipes, history, lookahead, folds)
    return SegmentEngine(model, exclude=exclude, lists=lists)


@registry.misc(Forest.builder)
def build_forest(
    trees: int, max_depth: int, min_leaf: int, tried_features: int, sample: float, seed: int
) -> Learner:
    return Forest(trees, max_depth, min_leaf, tried_features, sample, seed)


@registry.misc(Svm.builder)
def build_svm(degree: int, cost: float, max_segments: int, seed: int) -> Learner:
    return Svm(degree, cost, max_segments, seed)


@registry.misc(Perceptron.builder)
def build_perceptron(layers: list[int], activation: str, epochs: int, seed: int) -> Learner:
    return Perceptron(layers, activation, epochs, seed)


@registry.misc(Oversample.builder)
def build_oversampling(seed: int) -> Balancer:
    return Oversample(seed)


@registry.misc(Smote.builder)
def build_smote(seed: int) -> Balancer:
    return Smote(seed)


@registry.misc(Augment.builder)
def build_augmentation(seed: int) -> Balancer:
    return Augment(seed)
