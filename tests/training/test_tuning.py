"""Tuning, on probabilities that the tests write themselves."""

import numpy
from markup import from_markup

from spacy_stwr.decoding.settings import Rules
from spacy_stwr.decoding.stretches import find_stretches
from spacy_stwr.engines.protocol import Prediction, Verdict
from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import TYPES
from spacy_stwr.training.tuning import Sample, tune


def make_sample(*, gold, chance):
    record = from_markup("Er sagte nicht, [indirect es sei spät].")
    record.stretches[0].nonfactual = gold
    record.annotated = (*TYPES, "nonfactual")
    words = split_words(record.text)
    scores = numpy.zeros((len(words), len(TYPES)), dtype="f")
    scores[4:7, TYPES.index("indirect")] = 0.95

    def judge(candidates):
        return [Verdict(0.9, nonfactual=chance) for _ in candidates]

    return Sample(Comparison(record), words, Prediction(TYPES, scores, judge))


def test_an_engine_that_is_shy_of_nonfactual_gets_a_lower_threshold():
    samples = [make_sample(gold=True, chance=0.42), make_sample(gold=False, chance=0.1)]
    decoding = tune(samples, Rules())
    found = [find_stretches(s.words, s.prediction, decoding)[0].nonfactual for s in samples]
    assert found == [True, False]


def test_without_nonfactual_gold_the_threshold_stays():
    assert tune([make_sample(gold=False, chance=0.1)], Rules()).nonfactual == 0.5
