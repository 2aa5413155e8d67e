"""The cases in cases/, through every matcher and on every instruction set."""

import re

import pytest

import harrow
from support import engines
from support.cases import read_cases, wanted_by


@pytest.fixture(params=engines.MATCHERS)
def on_each_target(request):
    return [(request.param, target) for target in engines.TARGETS]


@pytest.mark.parametrize("case", read_cases("like_re") + read_cases("beyond_re"))
def test_matches(case, on_each_target):
    pattern = harrow.compile(case["pattern"], case["flags"])
    engines.check_calls(pattern, list(case["rows"]), wanted_by(case), on_each_target)


@pytest.mark.parametrize("case", read_cases("like_re"))
def test_every_operation_agrees_with_re(case, on_each_target):
    """Enough copies for each row to fall on many places of a 64-bit word."""
    engines.check_against_re(
        re.compile(case["pattern"], case["flags"]), [*case["rows"], None] * 33, on_each_target
    )


@pytest.mark.parametrize("case", read_cases("errors", "pattern"))
def test_errors(case):
    with pytest.raises(harrow.PatternError, match=re.escape(case["says"])) as raised:
        harrow.compile(case["pattern"])
    assert raised.value.position == case["position"]
    shown = [f"  {case['pattern']}", f"  {' ' * case['position']}^"]
    assert str(raised.value).splitlines()[1:3] == shown
