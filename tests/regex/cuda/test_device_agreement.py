"""The cases and the differential test, through each kernel."""

import random
import re

import pytest

import harrow
from support import cases, devices, differential, engines, generate, sets

TABLES = list(devices.LAUNCH_TABLES)
SEEDS = range(differential.FIRST_SEED, differential.END_SEED)
PATTERNS_PER_SEED = 8


def some_engines(rng):
    """The dispatcher's own choice, and two that are forced."""
    matchers = [None, *rng.sample(devices.MATCHERS[1:], 2)]
    return [(matcher, rng.choice(TABLES)) for matcher in matchers]


@pytest.mark.parametrize("case", cases.read_cases("like_re") + cases.read_cases("beyond_re"))
def test_matches(case):
    chosen = [(matcher, table) for matcher in devices.MATCHERS for table in TABLES[:2]]
    pattern = harrow.compile(case["pattern"], case["flags"])
    engines.check_calls(pattern, list(case["rows"]), cases.wanted_by(case), chosen)


@pytest.mark.parametrize("case", cases.read_cases("like_re"))
def test_every_operation_agrees_with_re(case):
    chosen = some_engines(random.Random(case["name"]))[:2]
    engines.check_against_re(
        re.compile(case["pattern"], case["flags"]), [*case["rows"], None] * 3, chosen
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_rows(seed):
    compared = sum(
        differential.compare(
            random.Random(f"device {seed} {i}"), differential.short_column, 0.2, some_engines
        )
        for i in range(PATTERNS_PER_SEED)
    )
    assert compared > PATTERNS_PER_SEED / 2


def long_column(generator, piece):
    rng = generator.rng
    short = [row for row in generator.rows(piece, 40) if row is not None]
    rows = [
        rng.choice(["\n", " ", ""]).join(rng.choices(short, k=k)) for k in (3, 10, 30, 200, 1200)
    ]
    return [
        *map(generate.as_decoded, rows),
        None,
        rng.choice(generator.alphabet) * 1500 + rng.choice(short),
        *short,
    ]


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_generated_long_rows(seed):
    def choose(rng):
        return [(None, "default"), (rng.choice(devices.MATCHERS), rng.choice(TABLES[3:]))]

    rng = random.Random(f"long on a device {seed}")
    assert any(differential.compare(rng, long_column, 0.5, choose) for _ in range(30))


@pytest.mark.parametrize(
    ("pattern", "unit"),
    [
        pytest.param('"[^"]*"', 'say "a b" and "c", ', id="never forgets a quote"),
        pytest.param("aaaaaaa", "a", id="never forgets its phase"),
        pytest.param("(?s)x(.*)y", "x" + "ж" * 700 + "y" + "-" * 900, id="match across pieces"),
        pytest.param(".*[^A-Z]|[A-Z]", "A", id="reads far past each match"),
        pytest.param(r"\b|$", "é😀 a", id="empty matches"),
    ],
)
def test_long_rows_whose_pieces_depend_on_each_other(pattern, unit):
    rows = [unit * (size // len(unit)) + "\n" for size in (1100, 5000)]
    engines.check_against_re(re.compile(pattern), rows, [("dfa", "default")])
    short = [unit[:40] * count for count in (0, 1, 7, 2, 3)]
    engines.check_against_re(
        re.compile(pattern), [*short, None, *short], [("dfa", "grouped pieces")]
    )


@pytest.mark.parametrize(
    ("pattern", "row"),
    [
        pytest.param(r"^(?:(a)(b)c|(a)b(d)|(ab))", "abe", id="groups of a failed arm"),
        pytest.param(r"^(?:(a)b?|(b))*(a)c", "ababac", id="a group's earlier value"),
        pytest.param("^" + "(a|ab)" * 6 + "$", "abaaaaa", id="more choices than it keeps"),
        pytest.param(r"^(.*)a(.)b", "acb" + "ac" * 60, id="more retries than it makes"),
        pytest.param(r"^(?:(?>a|ab)c|(a)b)", "abc", id="no way back into an atomic group"),
    ],
)
def test_the_step_program_comes_back_to_its_choices(pattern, row):
    chosen = [("steps", "default"), ("steps", "long rows"), ("dfa", "default")]
    engines.check_against_re(re.compile(pattern), [row, row + "-" * 9, row[:-1]], chosen)


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_generated_sets(seed):
    def choose(rng):
        return [(None, rng.choice(["default", "global memory", "small chunks"]))]

    assert sum(sets.compare(random.Random(f"device set {seed} {i}"), choose) for i in range(10)) > 3


@pytest.mark.parametrize(("patterns", "rows"), sets.CASES)
def test_set_cases(patterns, rows):
    oracles = [re.compile(pattern) for pattern in patterns]
    chosen = [(None, "default"), (None, "global memory")]
    launched = devices.kernels_launched(
        lambda: sets.check(harrow.PatternSet(patterns), oracles, [*rows, None], chosen)
    )
    assert "match_set" in launched
