"""Counted repeats with an ambiguous body, on the device."""

import random
import re

import pytest

import harrow
from support import devices, differential, engines, sets, shapes

TABLES = ["default", "global memory", "small chunks"]


@pytest.mark.parametrize("seed", range(differential.FIRST_SEED, differential.END_SEED, 4))
def test_generated_counts(seed):
    def compare_shapes():
        for i in range(12):
            rng = random.Random(f"device counts {seed} {i}")
            chosen = [("counters", rng.choice(TABLES))]
            differential.compare(
                rng, shapes.column, 0.2, lambda _, c=chosen: c, shapes.counted_arms
            )

    assert "count_rows" in devices.kernels_launched(compare_shapes)


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(
    "pattern", [r"(x-*y|.){40}$", r"(?=(?:x-*y|.){40}$)(?<=(..))", r"(?>(-|--){2,40})y"]
)
def test_rows_that_outgrow_their_scratch(pattern, table):
    rows = [
        "-" * before + "x-yx----y" + "-" * after for before in (0, 900) for after in range(28, 42)
    ]
    engines.check_against_re(re.compile(pattern), [*rows, None, ""], [("counters", table)])


@pytest.mark.parametrize(("patterns", "rows"), sets.COUNTED_CASES)
def test_members_of_a_set(patterns, rows):
    oracles = [re.compile(pattern) for pattern in patterns]
    chosen = [("counters", table) for table in TABLES]
    launched = devices.kernels_launched(
        lambda: sets.check(harrow.PatternSet(patterns), oracles, [*rows, None], chosen)
    )
    assert "match_set_counting" in launched


def test_a_long_count_is_counted_unasked():
    pattern, rows = r"(a|aa){1,20000}x", ["a" * 100_000 + "x", "x"]
    wanted = ["a" * 60_000 + "aa", "x"]
    results = []

    def replace_both_ways():
        results.append(harrow.replace(rows, pattern, r"\1"))
        results.append(harrow.PatternSet([pattern, "b"]).replace(rows, [r"\1", ""]))

    with devices.launching():
        assert {"count_rows", "match_set_counting"} <= devices.kernels_launched(replace_both_ways)
        assert re.search(
            r"count_rows +grid .* global scratch", harrow.compile(pattern).explain("count")
        )
    assert results == [wanted, wanted]
