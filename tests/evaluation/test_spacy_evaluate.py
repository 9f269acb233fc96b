"""spaCy's own command shows our scores."""

import re

import pytest
from markup import from_markup
from project import ROOT
from spacy.cli.evaluate import evaluate
from spacy.training import Example

from spacy_stwr.evaluation.scores import score_examples
from spacy_stwr.records import to_doc


@pytest.mark.parametrize("key", ["sc", "stwr"])
def test_a_pipeline_scores_in_full_on_its_own_result(key, capsys):
    release = ROOT / "tests/stored/0.1.0"
    evaluate(str(release / "pipeline"), release / "story.spacy", silent=False, spans_key=key)
    printed = capsys.readouterr().out
    assert re.search(r"SPAN F +100\.00", printed)
    for name in ("direct", "medium", "speakers"):
        assert re.search(rf"(?m)^{name}( +100\.00){{3}}", printed)


def test_a_span_categorizer_keeps_its_scores(nlp):
    doc = to_doc(from_markup("Er sagte, [indirect es regne]."), nlp)
    doc.spans["sc"] = []
    scores = score_examples([Example(doc, doc)])
    assert (scores["spans_stwr_f"], "spans_sc_f" in scores) == (1.0, False)
