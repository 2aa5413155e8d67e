"""Lookaround, atomic groups and references to groups: their matchers, time and limit."""

import pickle
import re

import pytest

import harrow
from support import engines, reference

ROWS = ["price: 12 and 345%", "Mr. Smith left. Then", "none"] * 50


@pytest.mark.parametrize(
    "pattern",
    [r"(?<![\d$])\d+(?![\d%])", r"(?<!Mr)\.(?= Then)", r"\w++:", r"\d{1,3}+%", "^(?=.*and)(?!.*z)"],
)
def test_common_forms_stay_off_the_backtracker(pattern):
    for operation in (harrow.contains, harrow.findall):
        assert "backtracker" not in engines.rows_answered(lambda run=operation: run(ROWS, pattern))


# Each would take hours if it read the row again from every position.
@pytest.mark.parametrize("device", ["cpu", "simulated"])
@pytest.mark.parametrize(
    ("pattern", "before", "after", "count"),
    [
        ("a(?=.*z)", "", "z", 1),
        ("a(?!.*z)", "", "z", 0),
        ("(?<=z.*)a", "z", "", 1),
        ("(?<!z.*)a", "", "", 1),
        ("(?>(?:a|b)+)[^a]", "", "", 0),
        ("(?=(?:(a)|b)*(?<=(?:a|c)+)$)a", "", "", 1),
        ("(?=(?>(?:a|b)*)z)a", "", "z", 1),
    ],
)
def test_time_is_linear(pattern, before, after, count, device):
    length = 300_000
    with engines.engine("backtracker"):
        assert harrow.count([before + "a" * length + after], pattern, device=device) == [
            count * length
        ]


def test_groups_of_a_remembered_lookahead():
    length = 50_000
    spans = harrow.spans(["a" * length + "bz"], "a(?=a*(b)(c)?z)")[0]
    assert len(spans) == length
    assert all(match[1:] == [{"start": length, "end": length + 1}, None] for match in spans)


@pytest.mark.parametrize("device", ["cpu", "simulated"])
def test_positions_of_groups_far_from_their_matches(device):
    text = "-é中😀\udce4a" * 400
    oracle = re.compile("a(?=(.*)(.))")
    rows = ["\udcb8" + text + "\udce4", "\udcb8\udcad" + text]
    got = harrow.compile(oracle).spans(reference.column_of(rows), device=device)
    assert got.to_pylist() == reference.expected(oracle, "spans", rows)


def test_the_log_slides_behind_a_bounded_lookbehind():
    oracle = re.compile("(?<=(?:a|[aé]){9}(?:b|[bc]))(?:x|[xy])+z")
    rows = ["aé" * 200 + "bxy" + "é" * 90 + "cyz" + "a" * 8 + "bxz"]
    engines.check_against_re(oracle, rows, [("backtracker", None)])


def test_steps_without_a_choice_count_too():
    with pytest.raises(harrow.LimitError, match="steps"):
        harrow.contains(["a" * 30 + "b" * 50_000 + "c"], r"(?:a|(a))*b{50000}\1")


def test_the_log_slides_under_remembered_outcomes():
    oracle = re.compile(r"(?=((?:a|b){1,40})(c?))\w(?>[ab]*c|d)?x")
    engines.check_against_re(
        oracle, ["ab" * 150 + "cx" + "abc" * 90 + "adx"], [("backtracker", None)]
    )


def test_the_step_budget_names_the_row_and_can_be_raised():
    rows = ["b", None] * 20_000 + ["b" + "a" * 22]
    with pytest.raises(harrow.LimitError, match="row 40000 is past the limit of 1000 steps"):
        harrow.compile(r"(a|aa)+\1[bc]", max_steps=1000).contains(rows)
    raised = pickle.loads(pickle.dumps(harrow.compile(r"(a|aa)+\1[bc]", max_steps=10**8)))
    assert raised.contains(rows)[-1] is False
    assert raised.max_steps == 10**8


def test_the_default_budget_stops_an_exponential_search():
    with pytest.raises(harrow.LimitError, match="row 0 is past the limit of 1000000000 steps"):
        harrow.contains(["b" + "a" * 100], r"(a|aa)+\1[bc]")


def test_a_long_row_has_a_budget_for_its_length():
    assert harrow.compile(r"(\w+) \1\b", max_steps=0).count(["one two two " * 50_000]) == [50_000]
