"""What the student is given of the teacher's vectors."""

import numpy

from spacy_stwr.engines.lessons import SOFT_CHANNELS
from spacy_stwr.training.distillation.soft_labels import sort_vectors


def test_more_labels_in_a_later_part_leave_the_axes_alone():
    first, later = numpy.random.default_rng(0).random((2, 400, len(SOFT_CHANNELS) + 8), dtype="f")
    alone, with_others, before = first.copy(), first.copy(), later.copy()
    sort_vectors([[], [alone]])
    sort_vectors([[], [with_others], [later]])
    assert (alone == with_others).all()
    assert (alone != first).any() and (later != before).any()
