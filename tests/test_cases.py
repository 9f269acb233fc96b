"""Every case against every shipped neural engine. Known misses are strict expected failures."""

import pytest
from cases import CASES, differences

MISSES = {
    "compact": set(),
    "transformer": set(),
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
