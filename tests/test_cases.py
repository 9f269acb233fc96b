"""Every case against every shipped neural engine."""

import pytest
from cases import CASES, differences


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
@pytest.mark.parametrize("engine", ["compact", "transformer"])
def test_case(shipped, engine, case):
    assert differences(shipped(engine)(case["text"]), case) == []
