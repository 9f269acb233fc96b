"""What the student is given of the teacher's vectors."""

from random import Random

import numpy
import pytest
import spacy

from spacy_stwr.engines.lessons import SOFT_CHANNELS, make_lesson
from spacy_stwr.formats import write_records
from spacy_stwr.schema import Record
from spacy_stwr.training.distillation.soft_labels import sort_vectors, write_soft_labels
from spacy_stwr.training.sampling.stream import Part


def test_more_labels_in_a_later_part_leave_the_axes_alone():
    first, later = numpy.random.default_rng(0).random((2, 400, len(SOFT_CHANNELS) + 8), dtype="f")
    alone, with_others, before = first.copy(), first.copy(), later.copy()
    sort_vectors([[], [alone]])
    sort_vectors([[], [with_others], [later]])
    assert (alone == with_others).all()
    assert (alone != first).any() and (later != before).any()


@pytest.mark.parametrize("vectors", [True, False])
def test_a_part_may_teach_the_probabilities_alone(tmp_path, vectors):
    file, random = tmp_path / "texts.jsonl", Random(0)
    write_records([Record("a", "Er ging fort.", [])], file)
    write_soft_labels(file, {"a": numpy.full((4, len(SOFT_CHANNELS) + 8), 0.5)})
    part = Part([file], 1, 1, short=0, first_person=0, variations={}, vectors=vectors)
    part.load()
    example = part.make_example(*next(part.cycle(50, random)), spacy.blank("de"), random)
    lesson = make_lesson(example.predicted, example.reference)
    assert (lesson.targets == 0.5).any(axis=1).all()
    assert lesson.vectors.any() == vectors
