"""Which kernel runs, and the launch table."""

import os
import re
import subprocess
import sys

import pytest

import harrow
from harrow import tuning
from support import devices, engines, reference

MATCHING = {
    *["scan_literals", "dfa_rows", "dfa_pieces", "step_rows", "step_long_rows"],
    *["finish_matches", "count_rows", "backtrack_local", "backtrack_shared", "backtrack_global"],
    "cut_stretches",
}
SHORT = ["key=12 abc", "none", None, ""]
LONG = [*SHORT * 4, "a" * 3000 + "=7 abc"]
MIDDLING = ["ab 12 " * 150, None, "", "7" * 700]


@pytest.mark.parametrize(
    ("operation", "pattern", "rows", "kernels"),
    [
        ("contains", "abc", LONG, {"scan_literals"}),
        ("contains", "(?i)NONE|abc", SHORT, {"scan_literals"}),
        ("count", r"\d+", SHORT, {"dfa_rows"}),
        ("count", r"\d+", LONG, {"dfa_rows", "dfa_pieces"}),
        ("count", r"\d+", MIDDLING, {"dfa_pieces"}),
        ("count", r"^\w+", MIDDLING, {"dfa_rows"}),
        ("extract", r"^(\w+)=(\d+)", SHORT, {"step_rows"}),
        (
            "extract",
            r"^(\w+?)(\w)(=)",
            SHORT,
            {"step_rows", "dfa_rows", "finish_matches", "backtrack_local"},
        ),
        ("extract", r"^(?:(k)(e)x|(\w+)-|(\w+)=)(\d)", SHORT, {"step_rows"}),
        ("extract", r"^(\w+)=(\d+)", LONG, {"step_rows", "step_long_rows"}),
        ("findall", r"(\w+)=(\d+)", SHORT, {"dfa_rows", "finish_matches"}),
        ("findall", r"(\w+?)(\w)=", SHORT, {"dfa_rows", "finish_matches", "backtrack_local"}),
        ("findall", r"(?<!y=)(\w+=?){1,90}", SHORT, {"dfa_rows", "count_rows"}),
        ("contains", r"^(?=.*abc)(?!.*none).*=", LONG, {"dfa_rows", "dfa_pieces"}),
        ("findall", r"(?<=y=)\d+(?= a)", SHORT, {"dfa_rows", "finish_matches"}),
        ("count", r"(?>ke|key)=|(?>ab|a)c", SHORT, {"dfa_rows"}),
        ("findall", "[a-z]=", SHORT, {"dfa_rows"}),
        ("count", r"\d(?= (?!b)a(?!cd))", LONG, {"cut_stretches", "backtrack_local"}),
        ("count", r"(\w)\1", SHORT, {"backtrack_local"}),
        ("count", r"(\w)\1 abc", SHORT, {"scan_literals", "backtrack_local"}),
        ("count", r"(\w)\w*\1", ["ab" * 50], {"backtrack_local", "backtrack_shared"}),
        (
            "count",
            r"(\w)\w*\1",
            ["ab" * 600],
            {"backtrack_local", "backtrack_shared", "backtrack_global"},
        ),
    ],
)
def test_the_kernels_that_run(operation, pattern, rows, kernels):
    results = []
    with devices.launching():
        launched = devices.kernels_launched(
            lambda: results.append(getattr(harrow, operation)(rows, pattern))
        )
    assert results == [reference.expected(re.compile(pattern), operation, rows)]
    assert launched & MATCHING == kernels


def test_a_table_with_too_many_states_leaves_the_rows_to_the_backtracker():
    pattern = "[ab]*a[ab]{20}"
    assert "too many states" in harrow.compile(pattern).explain("count", device=devices.DEVICE)
    engines.check_against_re(re.compile(pattern), ["ab" * 30, "b" * 40], [(None, "default")])


def test_without_a_backward_table_the_dfa_only_filters():
    pattern = "x[ab]{20}a[ab]*"
    assert "drops the rows" in harrow.compile(pattern).explain("spans", device=devices.DEVICE)
    rows = ["x" + "ab" * 30, "b" * 40, "-" * 2000 + "x" + "a" * 22]
    engines.check_against_re(re.compile(pattern), rows, [(None, "default")])


@pytest.mark.parametrize("matcher", devices.MATCHERS[1:])
def test_a_preferred_matcher_answers_on_the_device(matcher):
    with engines.engine(matcher, "default"):
        answered = engines.rows_answered(lambda: harrow.contains(["abc", "xbz"], "abc"))
    assert answered == {matcher: 2}


def test_explain_prints_the_launches_and_follows_the_table():
    pattern = harrow.compile(r"(\d+)-(\d+)")
    with devices.launching(row_block=64, tile_bytes=4096):
        text = pattern.explain("extract")
    assert f"device: {devices.DEVICE}, " in text
    assert re.search(r"dfa_rows +grid \d+, block 32, shared \d+, tile 4096\n", text)
    assert re.search(r"backtrack +grid \d+, .* words of local scratch", text)
    assert "row_block=64" in text


@pytest.mark.parametrize(
    ("parameters", "says"),
    [
        ({"row_block": 33}, "from 32 to 512, in steps of 32"),
        ({"rows": 1}, "unknown launch parameter"),
    ],
)
def test_bad_launch_parameters(parameters, says):
    with pytest.raises(ValueError, match=says):
        tuning.set_launch_parameters(**parameters)


@pytest.mark.parametrize(
    ("value", "says"),
    [("waves=7,piece_bytes=9", "piece_bytes=9"), ("waves", "expected name=number")],
)
def test_the_environment_changes_the_table(value, says):
    script = "import harrow; print(harrow.compile('a').explain())"
    environment = {**os.environ, "HARROW_LAUNCH": value, "HARROW_DEVICE": devices.DEVICE}
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True
    )
    assert says in done.stdout + done.stderr


def test_stages_have_the_matchers_names():
    column = harrow.cuda.to_device(SHORT, devices.DEVICE)
    stages = tuning.time_stages(lambda: harrow.findall(column, r"\d+"))
    assert set(stages) == {
        "findall",
        *(f"findall/{name}" for name in ("survey", "dfa", "finish", "write")),
    }


@pytest.mark.parametrize("is_resident", [False, True])
def test_the_step_budget_names_the_first_row_past_it(is_resident):
    rows = ["ab", None, *["aa"] * 200, "a" * 40, "b", "a" * 50]
    pattern = harrow.compile(r"(a|aa)+\1[bc]", max_steps=1000)
    column = harrow.cuda.to_device(rows, devices.DEVICE) if is_resident else rows
    with (
        devices.launching(chunk_bytes=300),
        pytest.raises(harrow.LimitError, match="row 202 is past"),
    ):
        pattern.count(column)
