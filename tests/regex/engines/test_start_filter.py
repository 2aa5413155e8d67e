"""Backreferences that only class runs lead to."""

import os
import random
import re

import pytest

import harrow
from support import engines

SEEDS = range(int(os.environ.get("HARROW_TEST_PAIRS", "2000")) // 200)
CLASSES = [r"\w", r"\W", r"\s", ".", "[ab]", "[A-Z]", "-", "k", "é"]
REPEATS = ["", "", "", "+", "+", "*", "{2}", "+?", "{1,3}"]


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_shapes(seed):
    rng = random.Random(seed)

    def runs(least):
        count = rng.randint(least, 2)
        return "".join(rng.choice(CLASSES) + rng.choice(REPEATS) for _ in range(count))

    for _ in range(60):
        front = rng.choice(["", "(?i)", "(?a)"]) + rng.choice(["", r"\b", runs(0), "(?<!a)"])
        reference = rng.choice([r"{}\1", r"(?:{}\1){{1,2}}", r"{}\1\b", r"{}(?i:\1)", r"{}\1?"])
        oracle = re.compile(f"{front}({runs(1)}){reference.format(runs(0))}")
        letters = rng.choice(["aab -", "abAB  -", "aAkK\u212a éÉ-"])
        rows = ["".join(rng.choices(letters, k=rng.randrange(24))) for _ in range(20)]
        engines.check_against_re(oracle, rows, [(None, None)])


def test_runs_longer_than_it_walks():
    rows = ["a" * 70 + " " + "a" * 70, "a" * 70 + " b", "ab" + " " * 99 + "ab"]
    engines.check_against_re(re.compile(r"\b(\w+)\s+\1\b"), rows, [(None, None)])


def test_starts_that_it_rules_out_take_no_steps():
    words = "".join(f"{letter * 40} " for letter in "abcdefgh" * 20)
    assert harrow.compile(r"([a-z]+) \1(?:x|xy|z)*", max_steps=1).count([words]) == [0]


def test_a_document_fits_the_default_budget():
    rng = random.Random(1)
    text = " ".join(rng.choices([f"w{number}" for number in range(999)], k=1200))
    oracle = re.compile(r"(.+?)(\s?\1){3,}")
    assert harrow.count([text], oracle) == [len(oracle.findall(text))]
