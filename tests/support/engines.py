"""Running one call through each matcher and on each instruction set."""

import collections
import contextlib
import itertools

import harrow
from harrow import tuning
from support import devices, reference

# None lets the dispatcher choose.
MATCHERS = [None, *tuning.matchers()]
TARGETS = tuning.simd_targets()
EVERY_ENGINE = list(itertools.product(MATCHERS, TARGETS))
# Rows above these sizes are cut into pieces: at every place that allows it, or every few bytes.
LONG_ROWS = {"every cut": 1, "short pieces": 300}
# The rows that each matcher has answered while the current test preferred it.
rows_while_preferred = collections.Counter()


@contextlib.contextmanager
def engine(matcher=None, target=None):
    """A target is an instruction set, a way to cut rows, or a launch table for the device."""
    table = devices.LAUNCH_TABLES.get(target)
    tuning.prefer_matcher(matcher)
    tuning.use_simd_target(target if target in TARGETS else None)
    tuning.set_long_row_bytes(LONG_ROWS.get(target))
    before = tuning.rows_by_matcher()
    try:
        with contextlib.nullcontext() if table is None else devices.launching(**table):
            yield
    finally:
        if matcher:
            rows_while_preferred[matcher] += tuning.rows_by_matcher()[matcher] - before[matcher]
        tuning.prefer_matcher(None)
        tuning.use_simd_target(None)
        tuning.set_long_row_bytes(None)


def rows_answered(call):
    """The matchers that answered rows during the call, and how many."""
    before = tuning.rows_by_matcher()
    call()
    after = tuning.rows_by_matcher()
    return {name: after[name] - before[name] for name in after if after[name] > before[name]}


def check_calls(pattern, rows, wanted, engines):
    """`wanted` maps each call, a tuple of operation and arguments, to its values."""
    column = reference.column_of(rows)
    for (operation, *arguments), want in wanted.items():
        verified = None
        for matcher, target in engines:
            with engine(matcher, target):
                result = getattr(pattern, operation)(column, *arguments)
            if verified is None or not result.equals(verified):
                context = f"{pattern!r}.{operation}{arguments} with {matcher} on {target}"
                reference.assert_same_rows(result, want, rows, context)
                verified = result


def check_against_re(oracle, rows, engines=EVERY_ENGINE, pattern=None):
    wanted = {
        call: reference.expected(oracle, call[0], rows, *call[1:])
        for call in reference.calls_for(oracle)
    }
    check_calls(pattern or harrow.compile(oracle), rows, wanted, engines)
