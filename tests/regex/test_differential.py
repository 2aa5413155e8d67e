"""Generated patterns and columns, against `re`. HARROW_TEST_SEEDS=FIRST:END runs other seeds."""

import contextlib
import os
import random
import re
import signal

import pytest

import harrow
from support import engines, generate, reference

FIRST_SEED, END_SEED = map(int, os.environ.get("HARROW_TEST_SEEDS", "0:40").split(":"))
PATTERNS_PER_SEED = 50


@contextlib.contextmanager
def cpu_seconds(limit):
    def give_up(*_):
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, limit)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def compare(rng, make_rows, seconds):
    """Returns False where `re` backtracks for too long to give an answer."""
    generator = generate.Generator(rng)
    piece = generator.pattern()
    oracle = re.compile(piece.text, rng.choice(generate.FLAGS))
    rows = make_rows(generator, piece)
    chosen = [(matcher, rng.choice(engines.TARGETS)) for matcher in engines.MATCHERS]
    try:
        with cpu_seconds(seconds):
            wanted = {
                call: reference.expected(oracle, call[0], rows, *call[1:])
                for call in reference.calls_for(oracle)
            }
    except TimeoutError:
        return False
    engines.check_calls(harrow.Pattern(oracle), rows, wanted, chosen)
    return True


@pytest.mark.parametrize("seed", range(FIRST_SEED, END_SEED))
def test_short_rows(seed):
    compared = sum(
        compare(random.Random(f"{seed} {i}"), lambda g, piece: g.rows(piece, 40), seconds=0.2)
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
