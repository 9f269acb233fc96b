"""Every case against every shipped neural engine. Known misses are strict expected failures."""

import pytest
from cases import CASES, differences

# A second case of one kind is "KIND 2".
MISSES = {"compact": {"report that runs on", "apposition"}, "transformer": set()}


def name(number):
    kinds = [case["kind"] for case in CASES[: number + 1]]
    return f"{kinds[-1]} {kinds.count(kinds[-1])}".removesuffix(" 1")


@pytest.mark.parametrize(
    ("engine", "case"),
    [
        pytest.param(
            engine,
            case,
            id=f"{engine}-{name(number)}",
            marks=[pytest.mark.xfail(raises=AssertionError)] * (name(number) in misses),
        )
        for engine, misses in MISSES.items()
        for number, case in enumerate(CASES)
    ],
)
def test_case(shipped, engine, case):
    assert differences(shipped(engine)(case["text"]), case) == []
