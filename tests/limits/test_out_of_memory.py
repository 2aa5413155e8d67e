"""Memory that runs out at any point is a MemoryError, and the next call works."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

# A fresh process has no spare heap and no threads. Each of its children meets the cap at another
# point, from no room at all to enough.
SWEEP = """
import os, sys, pyarrow as pa, harrow
from support.capped import cap_memory

rows = pa.array(["key=12 and é=3456, "] * 60_000)
# PyArrow aborts if its own pool has nothing left for an export, so it gets its first pages now.
exported = rows.__arrow_c_array__()
harrow.set_threads({threads})

def call():
    return {call}

def attempt(room):
    cap_memory(room)
    try:
        result = call()
    except MemoryError:
        result = None
    cap_memory(None)
    again = call()
    assert len(again) > 0 and (result is None or result.equals(again))
    return 10 if result is None else 11

outcomes = []
for room in {rooms}:
    if (child := os.fork()) == 0:
        os._exit(attempt(room))
    outcomes.append(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    assert outcomes[-1] in (10, 11), (room, outcomes[-1])
assert 10 in outcomes and 11 in outcomes, outcomes
"""
GROWING = "[0, *(int(2.2**i) << 12 for i in range(2, 15))]"
# Round the point at which a thread's stack fits and nothing else does.
STACK = "[0, *range((8 << 20) - 8192, (8 << 20) + 1_200_000, 49_152), 1 << 28]"


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("call", "threads", "rooms"),
    [
        (r"harrow.Pattern('(?i)\\pL(b|c\\d){300}|k' + 'ab' * 40_000).count(rows[:9])", 1, GROWING),
        (r"harrow.Pattern(r'(\w+)=(\d+)').extract_all(rows)", 3, GROWING),
        (r"harrow.Pattern(r'(\d*)*(,)').replace(rows[:20_000], r'\1' * 9)", 1, GROWING),
        (r"harrow.PatternSet([r'k\w+', r'\d+']).spans(rows[:30_000])", 2, GROWING),
        (r"harrow.grok('=%{INT:n:int}').extract(rows)", 2, GROWING),
        (r"harrow.Pattern('=').split(rows[:20_000])", 2, STACK),
    ],
    ids=["compiling", "workers", "results", "sets", "typed fields", "starting a thread"],
)
def test_every_shortage_is_a_memory_error(call, threads, rooms):
    code = SWEEP.format(call=call, threads=threads, rooms=rooms)
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parent.parent)}
    if threads == 1:  # or malloc falls back on the heaps of other libraries' threads
        environment["MALLOC_ARENA_MAX"] = "1"
    assert subprocess.call([sys.executable, "-c", code], env=environment, timeout=200) == 0
