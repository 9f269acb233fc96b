"""A random forest as flat arrays of nodes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints
from spacy_stwr.engines.segments.learners import Arrays, Registered

_BLOCK = 1000


def _flatten(tree: Any) -> Arrays:
    """`steps` leads from a node to its left and right child. At a leaf both are 0."""
    inner = tree.children_left >= 0
    children = numpy.column_stack([tree.children_left, tree.children_right])
    # Features have 32 bits, so a threshold that is rounded down parts them as before.
    nearest = tree.threshold.astype(numpy.float32)
    thresholds = numpy.where(
        nearest > tree.threshold, numpy.nextafter(nearest, -numpy.inf), nearest
    )
    shares = tree.value[:, 0, 1] / tree.value[:, 0].sum(axis=1)
    return {
        "features": (tree.feature * inner).astype(numpy.int16),
        "thresholds": thresholds * inner,
        "steps": ((children - numpy.arange(len(inner))[:, None]) * inner[:, None]).astype("int32"),
        "shares": numpy.rint(shares * 255).astype(numpy.uint8),
        "sizes": numpy.array([len(inner)]),
    }


def _descend(arrays: Arrays, values: Floats, nodes: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Move `nodes`, one for each segment and tree, down to the leaves.

    After each step, yield which of them moved and where they had been.
    """
    flat, steps = numpy.ascontiguousarray(values).ravel(), arrays["steps"].ravel()
    moving = numpy.arange(len(nodes))
    rows = moving // len(arrays["sizes"]) * values.shape[1]
    while len(moving):
        here = nodes[moving]
        right = flat[rows + arrays["features"][here]] > arrays["thresholds"][here]
        step = steps[2 * here + right]
        nodes[moving] = here + step
        yield moving, here
        (kept,) = step.nonzero()
        moving, rows = moving[kept], rows[kept]


def _roots(arrays: Arrays, segments: int) -> Ints:
    return numpy.tile(arrays["sizes"].cumsum() - arrays["sizes"], segments)


@dataclass(frozen=True)
class Forest(Registered):
    """Each tree learns from the share `sample` of the segments, drawn with replacement."""

    builder = "spacy_stwr.Forest.v1"
    trees: int
    max_depth: int
    min_leaf: int
    tried_features: int
    sample: float
    seed: int

    def fit(self, values: Floats, labels: Bools) -> Arrays:
        from sklearn.ensemble import RandomForestClassifier

        model = RandomForestClassifier(
            self.trees,
            max_depth=self.max_depth,
            min_samples_leaf=self.min_leaf,
            max_features=min(self.tried_features, values.shape[1]),
            max_samples=max(round(self.sample * len(labels)), 1),
            random_state=self.seed,
        ).fit(numpy.asfortranarray(values), labels)
        trees = [_flatten(estimator.tree_) for estimator in model.estimators_]
        return {name: numpy.concatenate([tree[name] for tree in trees]) for name in trees[0]}

    def predict(self, arrays: Arrays, values: Floats) -> Floats:
        probabilities = numpy.zeros(len(values), dtype=numpy.float32)
        for start in range(0, len(values), _BLOCK):
            block = values[start : start + _BLOCK]
            nodes = _roots(arrays, len(block))
            for _ in _descend(arrays, block, nodes):
                pass
            shares = arrays["shares"][nodes].reshape(len(block), -1)
            probabilities[start : start + _BLOCK] = shares.mean(axis=1) / 255
        return probabilities

    def explain(self, arrays: Arrays, values: Floats) -> Floats:
        """Each split credits its feature with the change in the share of positive segments.

        So a segment's weights add up to its probability, less that share in the training data.
        """
        weights = numpy.zeros(values.shape, dtype=numpy.float32)
        nodes, shares, trees = _roots(arrays, len(values)), arrays["shares"], len(arrays["sizes"])
        for moved, parents in _descend(arrays, values, nodes):
            change = shares[nodes[moved]].astype(numpy.float32) - shares[parents]
            numpy.add.at(weights, (moved // trees, arrays["features"][parents]), change)
        weights /= 255 * trees
        return weights
