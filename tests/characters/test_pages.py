"""The shipped weights on ten pages of real prose. They are from a train book, so no figure here
says how good the weights are: the floors only notice a step that has broken.
"""

from dataclasses import replace
from pathlib import Path

import pytest

from spacy_stwr.evaluation.characters import CharacterComparison, CharacterScores
from spacy_stwr.formats import read_records
from spacy_stwr.records import to_record

(GOLD,) = read_records(Path(__file__).with_name("pages.jsonl"))


@pytest.mark.parametrize(
    ("has_cast", "character", "addressee"), [(False, 0.85, 0.8), (True, 0.9, 0.8)]
)
def test_most_speeches_have_the_right_people(nlp, has_cast, character, addressee):
    doc, scores = nlp.make_doc(GOLD.text), CharacterScores()
    if has_cast:
        doc._.stwr_cast = [replace(own, manual=True) for own in GOLD.cast]
    scores.add(CharacterComparison(GOLD, to_record(nlp(doc))))
    found = scores.describe()["scores"]
    assert found["character"]["gold"] > 50
    assert found["character"]["accuracy"] > character
    assert found["addressee"]["accuracy"] > addressee
