"""The cases in cases/, through every matcher and on every instruction set.

A case maps each row to its matches, and a match lists each group's span from group 0 on.
"""

import json
import re
from pathlib import Path

import pytest

import harrow
from support import engines


def read_cases(name, key):
    lines = (Path(__file__).parent / "cases" / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [pytest.param(case, id=case[key]) for case in map(json.loads, lines)]


def spans_of(matches):
    return [[span and {"start": span[0], "end": span[1]} for span in match] for match in matches]


@pytest.mark.parametrize("case", read_cases("like_re", "name") + read_cases("beyond_re", "name"))
def test_matches(case):
    rows, matches = list(case["rows"]), list(case["rows"].values())
    wanted = {
        ("spans",): [spans_of(found) for found in matches],
        ("count",): [len(found) for found in matches],
        ("contains",): [bool(found) for found in matches],
        ("find",): [found[0][0][0] if found else -1 for found in matches],
    }
    pattern = harrow.compile(case["pattern"], case["flags"])
    engines.check_calls(pattern, rows, wanted, engines.EVERY_ENGINE)


@pytest.mark.parametrize("case", read_cases("like_re", "name"))
def test_every_operation_agrees_with_re(case):
    """Enough copies for each row to fall on many places of a 64-bit word."""
    engines.check_against_re(re.compile(case["pattern"], case["flags"]), [*case["rows"], None] * 33)


@pytest.mark.parametrize("case", read_cases("errors", "pattern"))
def test_errors(case):
    with pytest.raises(harrow.PatternError, match=re.escape(case["says"])) as raised:
        harrow.compile(case["pattern"])
    assert raised.value.position == case["position"]
    shown = [f"  {case['pattern']}", f"  {' ' * case['position']}^"]
    assert str(raised.value).splitlines()[1:] == shown
