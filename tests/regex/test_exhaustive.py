"""Every small pattern against every short text, on every matcher, instruction set and device.

By default the patterns of up to two nodes run, and a seeded slice of the larger ones.
HARROW_TEST_NODES=4 runs all of up to four.
"""

import functools
import itertools
import os
import random
import re

import pytest

import harrow
from support import devices, engines, reference

ATOMS = ["a", "é", ".", "", "^", "$", r"\b"]
WRAPPERS = [f"(?:%s){repeat}" for repeat in ["*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}"]]
WRAPPERS += ["(%s)", "(?=%s)", "(?!%s)", "(?<=%s)", "(?>%s)"]
TEXTS = ["".join(text) for size in range(5) for text in itertools.product("aé\n", repeat=size)]
CALLS = [("contains",), ("match",), ("fullmatch",), ("count",), ("spans",), ("split", 1)]

CPU = [*engines.EVERY_ENGINE, (None, "every cut")]
SIMULATED = [(matcher, "default") for matcher in [*devices.MATCHERS[1:], "counters"]]
ALL_UP_TO = int(os.environ.get("HARROW_TEST_NODES", "2"))
SLICE = {3: 60, 4: 60, 5: 60}
PATTERNS_PER_TEST = 30


@functools.cache
def patterns_of(nodes):
    if nodes == 1:
        return ATOMS
    found = [wrapper % body for body in patterns_of(nodes - 1) for wrapper in WRAPPERS]
    for left in range(1, nodes - 1):
        for pair in itertools.product(patterns_of(left), patterns_of(nodes - 1 - left)):
            found += ["".join(pair), f"(?:{'|'.join(pair)})"]
    return found


def chosen_patterns():
    chosen = [text for nodes in range(1, ALL_UP_TO + 1) for text in patterns_of(nodes)]
    for nodes, count in SLICE.items():
        chosen += random.Random(nodes).sample(patterns_of(nodes), count * (nodes > ALL_UP_TO))
    return list(dict.fromkeys(chosen))


PATTERNS = chosen_patterns()


def oracle_for(text):
    """`re` takes no lookbehind of several widths, which test_lookaround.py covers."""
    try:
        return re.compile(text)
    except re.error as error:
        if "fixed-width" not in str(error):
            raise
        return None


@pytest.mark.parametrize("first", range(0, len(PATTERNS), PATTERNS_PER_TEST))
@pytest.mark.parametrize("device", ["cpu", "simulated"])
def test_every_short_text(device, first):
    oracles = list(filter(None, map(oracle_for, PATTERNS[first : first + PATTERNS_PER_TEST])))
    assert oracles
    for oracle in oracles:
        wanted = {call: reference.expected(oracle, call[0], TEXTS, *call[1:]) for call in CALLS}
        chosen = CPU if device == "cpu" else SIMULATED
        engines.check_calls(harrow.Pattern(oracle.pattern), TEXTS, wanted, chosen)
