from collections import Counter

import pytest
from markup import from_markup

from spacy_stwr.training.finetuning.measuring import Measure, measure_stretches
from spacy_stwr.training.finetuning.verdicts import Change, Verdict


@pytest.mark.parametrize(
    ("improved", "worsened", "score", "cases", "verdict"),
    [
        (5, 0, 0.9, 50, Verdict.BETTER),
        (4, 0, 0.9, 50, Verdict.NO_BETTER),
        (30, 20, 0.9, 500, Verdict.NO_BETTER),
        (0, 0, 0.8, 50, Verdict.NO_BETTER),
        (1, 2, 0.8, 50, Verdict.WORSE),
        (9, 0, 0.7, 50, Verdict.WORSE),
        (5, 0, 0.9, 9, Verdict.UNTESTED),
    ],
)
def test_only_a_gain_beyond_chance_is_better(improved, worsened, score, cases, verdict):
    before = Measure({"main": (0.8, cases)}, Counter(range(improved)))
    after = Measure({"main": (score, cases)}, Counter(range(-worsened, 0)))
    assert Change(before, after).verdict is verdict


def test_faults_count_by_sentence_and_only_where_checked():
    gold = from_markup("Er sagte, [indirect es sei spät]. Sie ging. Es schneite.")
    found = from_markup("Er sagte, es [indirect sei spät]. Sie ging. [direct Es schneite.]")
    gold.checked = [(0, 32)]
    measure = measure_stretches([(gold, found)])
    assert len(measure.faults) == 1
    assert measure.scores == {"exact_span": (0.0, 1), "span": (1.0, 1), "indirect": (0.8, 3)}
