"""A generated pattern and column, against `re`. HARROW_TEST_SEEDS=FIRST:END runs other seeds."""

import contextlib
import os
import re
import signal

import harrow
from support import engines, generate, reference

FIRST_SEED, END_SEED = map(int, os.environ.get("HARROW_TEST_SEEDS", "0:40").split(":"))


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


def compare(rng, make_rows, seconds, choose_engines):
    """Returns False where `re` backtracks for too long to give an answer."""
    generator = generate.Generator(rng)
    piece = generator.pattern()
    flags = rng.choice(generate.FLAGS)
    oracle = re.compile(generate.for_re(piece.text), flags)
    rows = make_rows(generator, piece)
    try:
        with cpu_seconds(seconds):
            wanted = {
                call: reference.expected(oracle, call[0], rows, *call[1:])
                for call in reference.calls_for(oracle)
            }
    except TimeoutError:
        return False
    pattern = harrow.Pattern(generate.for_harrow(piece.text), flags)
    engines.check_calls(pattern, rows, wanted, choose_engines(rng))
    return True


def short_column(generator, piece):
    return generator.rows(piece, 40)
