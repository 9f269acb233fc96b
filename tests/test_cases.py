"""Every case against every shipped neural engine. Known misses are strict expected failures."""

import pytest
from cases import CASES, differences

MISSES = {
    "compact": {
        "report that runs on",
        "speech over two paragraphs",
        "frame inside indirect speech",
        "addressee before the speaker",
        "apposition",
    },
    "transformer": {"report that runs on", "addressee before the speaker"},
}


@pytest.mark.parametrize(
    ("engine", "case"),
    [
        pytest.param(
            engine,
            case,
            id=f"{engine}-{case['kind']}",
            marks=[pytest.mark.xfail(raises=AssertionError)] * (case["kind"] in misses),
        )
        for engine, misses in MISSES.items()
        for case in CASES
    ],
)
def test_case(shipped, engine, case):
    assert differences(shipped(engine)(case["text"]), case) == []
