"""Generated patterns and columns, through every matcher of the CPU."""

import random

import pytest

from support import differential, engines
from support.differential import END_SEED, FIRST_SEED

PATTERNS_PER_SEED = 50


def every_matcher(rng):
    return [(matcher, rng.choice(engines.TARGETS)) for matcher in engines.MATCHERS]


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
