import json
from random import Random

import pytest
from project import ROOT

from spacy_stwr.records import to_record


def cut_cases():
    """Pieces that begin and end anywhere: in a speech, in a frame, between a name and its verb."""
    random, pieces = Random(0), ["", " "]
    for line in (ROOT / "tests/cases.jsonl").read_text("utf-8").splitlines():
        text = json.loads(line)["text"]
        cut = random.choice([at for at, letter in enumerate(text) if letter == " "])
        pieces += [text[:cut], text[cut:], text]
    return pieces


@pytest.mark.parametrize("engine", ["nlp", "tiny_transformer"])
def test_no_text_of_a_batch_affects_another(engine, request):
    nlp, texts = request.getfixturevalue(engine), cut_cases()
    alone = [to_record(nlp(text)) for text in texts]
    assert sum(bool(record.stretches) for record in alone) > 50
    assert list(map(to_record, nlp.pipe(texts))) == alone
