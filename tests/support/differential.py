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


def compare(rng, make_rows, seconds, choose_engines, shape=generate.Generator.pattern):
    """Returns False where `re` backtracks for too long to give an answer."""
    generator = generate.Generator(rng)
    piece = shape(generator)
    case = Case(piece, rng.choice(generate.FLAGS))
    return case.check(make_rows(generator, piece), case.calls, seconds, choose_engines(rng))


class Case:
    def __init__(self, piece, flags):
        self.oracle = re.compile(generate.for_re(piece.text), flags)
        self.pattern = harrow.Pattern(generate.for_harrow(piece.text), flags)
        self.calls = reference.calls_for(self.oracle)

    def check(self, rows, calls, seconds, chosen_engines):
        try:
            with cpu_seconds(seconds):
                wanted = {
                    call: reference.expected(self.oracle, call[0], rows, *call[1:])
                    for call in calls
                }
        except TimeoutError:
            return False
        engines.check_calls(self.pattern, rows, wanted, chosen_engines)
        return True


def short_column(generator, piece):
    return generator.rows(piece, 40)
