"""The matcher that counts a repeat's iterations, where its edges are."""

import itertools
import re

import pytest

import harrow
from support import engines

COUNTERS = [("counters", None)]
BODIES = ["a|aa", "a|aaa", "aaa|b|a", "a*b?", "a*?", "|a", r"a|\b", "(a)|(b)|", "a(?=ab)|.b"]
BOUNDS = ["{3}", "{0,3}", "{2,4}", "{2,4}?", "{3,}", "{3,}?"]
TEXTS = ["".join(text) for size in range(7) for text in itertools.product("ab", repeat=size)]


def answered_by(pattern, rows):
    with engines.engine("counters"):
        return engines.rows_answered(lambda: harrow.extract(rows, pattern))


@pytest.mark.parametrize("body", BODIES)
def test_every_bound_on_every_short_text(body):
    for repeat in (f"({body}){bounds}" for bounds in BOUNDS):
        for after in ["", "b", "$"]:
            engines.check_against_re(re.compile(repeat + after), TEXTS, COUNTERS)
        # `re` takes exponential time on this one.
        shortest = [text for text in TEXTS if len(text) <= 3]
        engines.check_against_re(re.compile(f"(?:{repeat}b?)*a"), shortest, COUNTERS)


@pytest.mark.parametrize("pattern", [r"(é+ ?){1,3}\b", r"(?<!é )(é| ){0,3}?", r"(.*?;){2}"])
def test_rows_that_end_round_the_borders_of_blocks(pattern):
    text = "éé é ;é  ééé;" * 100
    rows = [text[:size] for size in [*range(509, 516), *range(1021, 1028)]]
    engines.check_against_re(re.compile(pattern), rows, COUNTERS)
    assert "counters" in answered_by(pattern, rows)


def test_even_gaps_in_the_counts_are_known():
    assert answered_by(r"(a|aaa){6}b", ["a" * size + "b" for size in range(30)]) == {"counters": 30}


def test_uneven_gaps_leave_the_row_to_the_next_matcher():
    # Seven letters take 7, 5, 4, 3 or 2 iterations.
    pattern, rows = r"^(a|aaa|aaaa){6}b", ["a" * 6 + "b", "a" * 7 + "b"]
    assert answered_by(pattern, rows) == {"counters": 1, "backtracker": 1}
    engines.check_against_re(re.compile(pattern), rows, COUNTERS)


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        (r"(a|aa){1,500}b", "takes the rows that are left"),
        (r"(a|aa){1,5}b", "the pattern has no long count"),
        (r"(a|aa){1,500}\1", "the pattern refers to a group"),
        (r"(a|aa){1,500}(?>b|bc)", "the pattern has an atomic group"),
        (r"(?=(?:a|aa){1,500}b)", "the pattern has no repeat that it can count"),
        (r"(a|aa){1,500}" + "(?=bc)" * 17, "the pattern has too many lookarounds"),
        (r"(a|aa){1,500}" + "b" * 4000, "the pattern is too large"),
        (r"(ab){500}" + "b" * 200, "the pattern is long enough"),
    ],
    ids=lambda text: text[:30],
)
def test_explain_says_whether_it_is_used(pattern, reason):
    assert re.search(f"counters +{reason}", harrow.compile(pattern).explain("count"))
