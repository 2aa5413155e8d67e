"""Inputs on which a matcher, or the hand-over between two, could take more than linear time.

Each is so large that quadratic time, or a count's cost for each byte, would not finish.
"""

import re

import pyarrow as pa
import pytest

import harrow
from support import engines
from support.capped import GIB, capped

SIZE = 12_000_000


@pytest.mark.parametrize(
    ("pattern", "unit"),
    [
        (r"(?:a|ab|b){5000}x", "ab"),
        (r"a(?:a?){5000}x", "a"),
        (r"(?:a{1,3}){2000}x", "a"),
        (r"(?:ab){5000}x", "ab"),
        (r"([a-z]){5000}x", "a"),
        (r"\w{100000}x", "é"),
        (r"[ab]*a[ab]{4999}x", "ab"),
    ],
)
@capped(2 * GIB)
def test_a_count_is_not_paid_for_each_byte(pattern, unit):
    text = unit * (SIZE // len(unit))
    assert harrow.contains([f"x-{text}-", f"{text}x"], pattern) == [False, True]


@pytest.mark.parametrize(
    ("pattern", "unit", "longest", "last"),
    [
        (r"(a|aa){1,20000}x", "a", 40_000, "aa"),
        (r"(a|aa){20000}x", "a", 40_000, "aa"),
        (r"(é|ééé){20000}x", "é", 60_000, "ééé"),
        (r"(\w+ ?){2,20000}x", "ab ", 60_000, "ab "),
        (r"(\w+ ?){0,20000}?x", "ab ", 60_000, "ab "),
        (r"(\w* ?){10000,20000}x", "ab ", 60_000, "ab "),
        (r"(?<!--)(?:(a|aa){1,10000}-?){2}(?=x$)x", "a", 40_000, "aa"),
        (r"(?>-|--)?(a|aa){1,20000}x", "a", 40_000, "aa"),
        (r"((?>a|ab)|aa){1,20000}x", "a", 40_000, "aa"),
        (r"(?=(aa))(?:a|aa){1,20000}x", "a", 40_000, "aa"),
        (r"(?=(?:a|aa){1,20000}x)(a)+x", "a", 40_000, "a"),
        (r"(?!(?:a|aa){20000}a+x)(a)+x", "a", 20_000, "a"),
        (r"(a|aa){1,20000}+x", "a", 20_000, "a"),
        (r"(a|aa|\b){20000}x", "a", 40_000, "aa"),
        (r"(|aa?){20000}x", "a", 40_000, "aa"),
    ],
)
@capped(GIB)
def test_nor_is_that_of_an_ambiguous_body(pattern, unit, longest, last):
    text = unit * (SIZE // 4 // len(unit)) + "x"
    left = []
    answered = engines.rows_answered(lambda: left.extend(harrow.replace([text], pattern, r"\1")))
    assert answered == {"counters": 1}
    assert left == [text[: -1 - longest] + last]


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        (r"(?<=x(?:a|aa){1,20000})a", 40_000),
        (r"(?<!x(?:aa?){1,20000})a", SIZE // 4 - 40_000),
        (r"(?>(?:a|aa){20000})y", 0),
        (r"(?>(?:a|aa){2,20000}y?)$", 1),
        (r"(?!(?>(?:a|aa){20000})y)a", SIZE // 4),
        (r"(?:a?z?){1,20000}+$", 2),
        (r"(?<=(?>aa|xa){20000})a", SIZE // 4 - 39_999),
        (r"(?:(?>a?z?){1,20000}-?){0,2}$|" + "q" * 160, 2),
        (r"(?:|a|x\b){20000}", SIZE // 2 + 3),
    ],
)
@capped(GIB)
def test_nor_in_a_lookbehind_an_atomic_group_or_empty_iterations(pattern, matches):
    assert harrow.count(["yx" + "a" * (SIZE // 4)], pattern) == [matches]


@capped(GIB)
def test_nor_for_the_groups_of_a_wide_lookbehind():
    assert harrow.extract(["ab" * 500_000 + "ac"], r"(?<=(ab){50000})ac") == [{"1": "ab"}]


@capped(GIB)
def test_nor_beside_an_atomic_group_with_a_smaller_count():
    rows = [("a" * 100_000 + "x") * 3]
    assert harrow.count(rows, r"(?>b{300}c?)?(?:a|aa){1,50000}x") == [3]


@capped(GIB)
def test_uneven_gaps_in_one_count_take_no_memory_for_the_rest_of_the_pattern():
    patterns = harrow.PatternSet([r"^(?:a|aaa|aaaa){100}b|x{100000}|" + "y" * 600 + "|a", "aa"])
    rest = "b" + "-" * 100_000
    assert patterns.replace(["a" * 101 + rest], ["1", "2"]) == ["1" * 101 + rest]


@capped(GIB)
def test_nor_when_a_sets_members_overlap():
    patterns = harrow.PatternSet(["ba", "(?:a|aa){1,20000}(?:x|$)", "ax"])
    rows = [("b" + "a" * 30_000 + "x") * 100]
    assert patterns.replace(rows, ["1", "2", "3"]) == ["12" * 100]


@pytest.mark.parametrize("matcher", engines.MATCHERS)
@pytest.mark.parametrize(
    "pattern",
    [
        r"(?:a?){9}b",
        r"(?:a{1,3}){4}b",
        r"(?:a{2,3}){0,4}b",
        r"(?:a{2}){3,}?b",
        r"(?:a{0,2}?){5}b",
        r"(?:a+){7}b",
    ],
)
def test_nested_counts_match_what_re_does(matcher, pattern):
    rows = ["a" * size + "b" for size in range(16)] + ["aa-"]
    oracle = re.compile(pattern)
    with engines.engine(matcher):
        assert harrow.findall(rows, pattern) == [oracle.findall(row) for row in rows]


@pytest.mark.parametrize("matcher", [None, "backtracker"])
def test_a_row_that_is_too_short_takes_none_of_the_budget_of_steps(matcher):
    pattern = harrow.compile(r"(a|a|aa)+\1\w{60}", max_steps=1000)
    with engines.engine(matcher):
        assert pattern.count(["a" * 60, "aa" + "b" * 60]) == [0, 1]


@capped(GIB)
def test_a_literal_that_hits_at_every_byte():
    rows = ["q" * SIZE, "q" * SIZE + "z7"]
    assert harrow.count(rows, r"qqqq+z\d") == [0, 1]


@capped(GIB)
def test_steps_that_fail_late_on_every_row_step_aside():
    rows = pa.array(["k=v " * 50 + "7!"] * 100_000)
    pattern = harrow.compile(r"^(.*?) (\d)!")
    answered = engines.rows_answered(lambda: pattern.extract(rows))
    assert "backtracker" not in answered
    assert pattern.extract(rows).field(1).unique().to_pylist() == ["7"]


@capped(GIB)
def test_arms_that_are_tried_again_read_a_row_a_bounded_number_of_times():
    pattern = r"^(?:(\w+)!|\w)*$"
    with engines.engine("steps"):
        assert harrow.extract(["a" * (SIZE // 10)], pattern) == [{"1": None}]


@pytest.mark.parametrize("pattern", [r"(\w+)=(\d+)", r"\b\w", r"(?<= )k", r"=\d*"])
def test_threads_share_one_giant_row(pattern):
    rows = ["k=1", "ké=22 b= " * 400_000, "", None, "z=3"]
    harrow.set_threads(4)
    compiled = harrow.compile(pattern)
    assert "long rows: cut into pieces" in compiled.explain("replace")
    assert compiled.replace(rows, "_") == [row and re.sub(pattern, "_", row) for row in rows]


def test_thousands_of_groups_stay_with_the_fast_matchers():
    answered = engines.rows_answered(lambda: harrow.extract(["ab," * 3000] * 5, r"(\w+)," * 3000))
    assert answered.keys() <= {"literal", "steps", "bitstreams"}


def test_chunks_that_alternate_between_dictionaries_match_each_once():
    dictionaries = [pa.array([f"{letter}{i}" for i in range(500)]) for letter in "ab"]
    chunks = [pa.DictionaryArray.from_arrays([i], dictionaries[i % 2]) for i in range(100)]
    column = pa.chunked_array(chunks)
    assert harrow.replace(column, "a", "-").to_pylist()[:3] == ["-0", "b1", "-2"]
    assert sum(engines.rows_answered(lambda: harrow.count(column, "a")).values()) == 1000
