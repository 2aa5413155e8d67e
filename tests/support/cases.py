"""The cases in tests/regex/cases/.

A case maps each row to its matches, and a match lists each group's span from group 0 on.
"""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent.parent / "regex/cases"


def read_cases(name, key="name"):
    lines = (FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [pytest.param(case, id=case[key]) for case in map(json.loads, lines)]


def _spans_of(matches):
    return [[span and {"start": span[0], "end": span[1]} for span in match] for match in matches]


def wanted_by(case):
    matches = list(case["rows"].values())
    return {
        ("spans",): [_spans_of(found) for found in matches],
        ("count",): [len(found) for found in matches],
        ("contains",): [bool(found) for found in matches],
        ("find",): [found[0][0][0] if found else -1 for found in matches],
    }
