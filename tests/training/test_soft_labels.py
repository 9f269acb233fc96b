"""What the student is given of the teacher's vectors."""

import numpy

from spacy_stwr.engines.examples import SOFT_CHANNELS
from spacy_stwr.training.distillation.soft_labels import Whitening

FIRST = len(SOFT_CHANNELS)


def make_labels(spreads):
    labels = numpy.random.default_rng(0).normal(3, 1, (5000, FIRST + len(spreads)))
    labels[:, FIRST:] *= spreads
    return labels


def test_whitening_evens_out_the_vectors_and_leaves_the_probabilities():
    labels = make_labels([16, 4, 1])
    before = labels.copy()
    Whitening([labels]).apply([labels])
    assert numpy.allclose(labels[:, FIRST:].std(axis=0), [4, 2, 1], rtol=0.1)
    assert numpy.allclose(labels[:, FIRST:].mean(axis=0), 0, atol=0.2)
    assert (labels[:, :FIRST] == before[:, :FIRST]).all()


def test_slightly_other_labels_give_nearly_the_same_vectors():
    """Directions of equal spread are those in which principal axes would turn."""
    here = make_labels([1] * 8)
    there = here + numpy.random.default_rng(1).normal(0, 0.05, here.shape)
    ours, theirs = here.copy(), here.copy()
    Whitening([here]).apply([ours])
    Whitening([there]).apply([theirs])
    assert 0 < abs(ours - theirs).max() < 0.05
