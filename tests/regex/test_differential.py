"""Generated patterns and columns, through every matcher of the CPU."""

import os
import random

import pytest

from support import differential, engines, generate, shapes
from support.differential import END_SEED, FIRST_SEED

PATTERNS_PER_SEED = 50
PAIRS = int(os.environ.get("HARROW_TEST_PAIRS", "2000"))
PAIRS_PER_TEST = 1000


def every_matcher(rng):
    in_pieces = (rng.choice(engines.MATCHERS), rng.choice(list(engines.LONG_ROWS)))
    return [*((matcher, rng.choice(engines.TARGETS)) for matcher in engines.MATCHERS), in_pieces]


def compare(rng, make_rows, seconds):
    return differential.compare(rng, make_rows, seconds, every_matcher)


@pytest.mark.parametrize("seed", range(FIRST_SEED, END_SEED))
def test_short_rows(seed):
    compared = sum(
        compare(random.Random(f"{seed} {i}"), differential.short_column, seconds=0.2)
        for i in range(PATTERNS_PER_SEED)
    )
    assert compared > PATTERNS_PER_SEED * 0.6


def long_column(generator, piece):
    """Several batches of rows that span words and vectors, and one row longer than any batch."""
    rng = generator.rng
    short = [row for row in generator.rows(piece, 60) if row is not None]
    rows = ["\n".join(rng.choices(short, k=rng.randint(1, 30))) for _ in range(250)]
    rows += [
        rng.choice(generator.alphabet) * rng.randint(50, 700) + rng.choice(short) for _ in "12"
    ]
    rows += [" ".join(rng.choices(short, k=3000)) + "-" * 60_000 + rng.choice(short)]
    rng.shuffle(rows)
    return [*rows, None, *short]


@pytest.mark.parametrize("seed", range(FIRST_SEED, END_SEED, 2))
def test_long_rows(seed):
    rng = random.Random(f"long {seed}")
    assert any(compare(rng, long_column, seconds=0.7) for _ in range(30))


def sparse_column(generator, piece):
    """Few starts for their length, which the bit streams walk in another way than many."""
    rows = generator.rows(piece, 30)
    return [row and row + "~" * generator.rng.randint(1, 150) + row for row in rows]


@pytest.mark.parametrize("seed", range(FIRST_SEED, END_SEED, 2))
def test_sparse_rows(seed):
    compared = sum(
        compare(random.Random(f"sparse {seed} {i}"), sparse_column, seconds=0.05)
        for i in range(PATTERNS_PER_SEED)
    )
    assert compared > PATTERNS_PER_SEED * 0.3


@pytest.mark.parametrize("seed", range(FIRST_SEED, END_SEED, 8))
@pytest.mark.parametrize("matcher", shapes.BY_MATCHER)
def test_shapes_that_a_fast_path_takes(matcher, seed):
    def only_it(rng):
        return [(matcher, rng.choice(engines.TARGETS)), (None, None)]

    def compare_shapes():
        for i in range(PATTERNS_PER_SEED):
            rng = random.Random(f"{matcher} {seed} {i}")
            shape = rng.choice(shapes.BY_MATCHER[matcher])
            differential.compare(rng, shapes.column, 0.2, only_it, shape)

    answered = engines.rows_answered(compare_shapes)
    assert answered[matcher] > 0.2 * sum(answered.values())


@pytest.mark.parametrize("seed", range(FIRST_SEED, END_SEED, 4))
def test_long_counts(seed):
    def counting_matchers(rng):
        return [
            ("backtracker", None),
            ("counters", None),
            ("bitstreams", rng.choice(engines.TARGETS)),
        ]

    compared = sum(
        differential.compare(
            random.Random(f"counts {seed} {i}"),
            shapes.long_count_column,
            0.2,
            counting_matchers,
            shapes.long_count,
        )
        for i in range(20)
    )
    assert compared > 8


@pytest.mark.parametrize("seed", range(PAIRS // PAIRS_PER_TEST))
def test_many_pairs(seed):
    """More patterns and columns for the time, with two operations each."""
    rng = random.Random(f"pairs {seed}")
    every_shape = [shape for some in shapes.BY_MATCHER.values() for shape in some]
    compared = 0
    while compared < PAIRS_PER_TEST:
        generator = generate.Generator(rng)
        piece = rng.choice([generate.Generator.pattern, rng.choice(every_shape)])(generator)
        case = differential.Case(piece, rng.choice(generate.FLAGS))
        for _ in range(4):
            calls = [("spans",), rng.choice(case.calls)]
            compared += case.check(generator.rows(piece, 10), calls, 0.05, every_matcher(rng))
