"""The model-labelled cases of cases.jsonl."""

import json
from pathlib import Path

import pytest

_LINES = Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()
GENDERS = {"Herr": "male", "Frau": "female", "group": "group"}

KNOWN_MISSES = {
    "a relative in the news is the person named before",
    "two first-person narrators in turn",
    "a role noun is the person named before",
    "a frame's nameless speaker is not the hero",
}
CASES = [
    pytest.param(
        case,
        id=case["kind"],
        marks=[pytest.mark.xfail(strict=True)] * (case["kind"] in KNOWN_MISSES),
    )
    for case in map(json.loads, _LINES)
]


def fits(characters, expected):
    if expected == "nobody":
        return not characters
    if len(characters) != 1:
        return False
    if expected == "narrator":
        return characters[0].narrator
    return all(
        characters[0].gender == GENDERS[word] if word in GENDERS else word in characters[0].name
        for word in expected.split()
    )


@pytest.mark.parametrize("case", CASES)
def test_case(nlp, case):
    doc, ids = nlp(case["text"]), {}
    for turn in case["turns"]:
        span = next((span for span in doc.spans["stwr"] if turn["text"] in span.text), None)
        assert span and fits(span._.stwr_characters, turn["character"])
        assert "addressee" not in turn or fits(span._.stwr_addressees, turn["addressee"])
        ids.setdefault(turn["character"], set()).add(span._.stwr_characters[0].id)
    assert sorted(map(len, ids.values())) == [1] * len(set.union(*ids.values()))
