"""The matcher that counts a repeat's iterations, where its edges are."""

import itertools
import re

import pytest

import harrow
from support import engines, sets

COUNTERS = [("counters", None)]
BODIES = ["a|aa", "a|aaa", "aaa|b|a", "a*b?", "a*?", "|a", r"a|\b", "(a)|(b)|", "a(?=ab)|.b"]
BODIES += ["(?>a|ab)|b", "(?>a*)b?", "(?=(a?b))?.", r"(a)|()\b|b", "b|(?=a)|a"]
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


@pytest.mark.parametrize(
    "around", ["(?={}b)", "(?!{}b).", "(?=({}))a", "(?>{})b", "(?>{}b?)a", "(?!(?>{})a)"]
)
@pytest.mark.parametrize("body", ["a|aa", "aaa|b|a", "(a)|(b)|", "a*?"])
def test_counts_inside_lookahead_and_atomic_groups(body, around):
    for bounds in BOUNDS:
        oracle = re.compile(around.format(f"(?:{body}){bounds}"))
        engines.check_against_re(oracle, TEXTS, COUNTERS)
        assert set(answered_by(f"({oracle.pattern})", TEXTS)) == {"counters"}


@pytest.mark.parametrize("body", ["a|ab", "aaa|b|a", "a*?b?", r"a|\b", "(?<!b)a|(?=.a)b"])
def test_counts_inside_lookbehind(body):
    for bounds in BOUNDS:
        behind = f"b(?:{body}){bounds}"

        def holds(text, at, behind=behind):
            return re.search(f"{behind}(?<=^.{{{at}}})", text) is not None

        wanted = [sum(holds(text, at) for at in range(len(text) + 1)) for text in TEXTS]
        with engines.engine("counters"):
            assert harrow.count(TEXTS, f"(?<={behind})") == wanted


@pytest.mark.parametrize(
    "pattern",
    [
        r"(?>(a|aa){1,70})a?b",
        r"(?>(?:(aa)|a|(ab)){0,70}b?)(.)",
        r"(?>(aa|a){3,70})b",
        r"(?>(a|aa){2,70}?)ab",
        r"(?=((?:a|ab){1,70}))a",
        r"(?>(?:(a|aa){1,70}b?)+)$",
        r"(?>(a?b?){70})(.?)",
        r"(?>(?:(a)|(\b)|(b)){0,70})a?$",
        r"(?>(a*?b?|a){1,70})a",
        r"(?:(?>(a?){1,300})|b)*$",
        r"((?>a?(b)?)){65,70}?b",
    ],
)
def test_a_long_count_that_ends_an_atomic_group(pattern):
    rows = ["a" * size + end for size in (2, 4, 5, 69, 70, 71, 141) for end in ("", "b", "bab")]
    engines.check_against_re(re.compile(pattern), rows, [(None, None), ("backtracker", None)])


@pytest.mark.parametrize(
    "behind",
    ["(?>ab|.b){150}", "(a.|(.)b){150}", r"(?:(?=(.)).){300}", r"(?:(a)|.){299}(?<=(..))."],
)
@pytest.mark.parametrize("opener", ["(?<=", "(?<!"])
def test_a_wide_lookbehind_sets_its_groups_from_left_to_right(opener, behind):
    rows = ["ab" * 149 + "éb" + "ab" * size + "-" for size in (0, 1, 151)] + ["ab" * 149 + "a-"]
    chosen = [(None, None), ("backtracker", None)]
    engines.check_against_re(re.compile(f"{opener}{behind})[a-]"), rows, chosen)


@pytest.mark.parametrize("pattern", [r"(é+ ?){1,3}\b", r"(?<!é )(é| ){0,3}?", r"(.*?;){2}"])
def test_rows_that_end_round_the_borders_of_blocks(pattern):
    text = "éé é ;é  ééé;" * 100
    rows = [text[:size] for size in [*range(509, 516), *range(1021, 1028)]]
    engines.check_against_re(re.compile(pattern), rows, COUNTERS)
    assert "counters" in answered_by(pattern, rows)


@pytest.mark.parametrize("count", [6, 31, 32, 33, 64, 200])
def test_counts_with_uneven_gaps(count):
    # Each run from x to y is one iteration or one for each letter, so this is a subset sum.
    def runs(*savings, spare):
        saved = "".join("x" + "-" * (saving - 1) + "y" for saving in savings)
        return saved + "-" * (count + spare - len(saved))

    savings = (2, 5) if count == 6 else (2, 5, 11, count // 2)
    spares = range(sum(savings) + len(savings) - count, sum(savings) + 2)
    spares = [spare for spare in spares if spare >= 0]
    sums = {sum(some) for size in range(5) for some in itertools.combinations(savings, size)}
    rows = [runs(*savings, spare=spare) for spare in spares]
    for pattern in (f"^(x-*y|.){{{count}}}$", f"^((?=(?:x-*y|.){{{count}}}$))"):
        assert answered_by(pattern, rows) == {"counters": len(rows)}
        engines.check_against_re(re.compile(pattern), rows, COUNTERS)
        with engines.engine("counters"):
            assert harrow.contains(rows, pattern) == [spare in sums for spare in spares]


def test_uneven_gaps_are_left_to_jumps_where_there_are_any():
    pattern, rows = r"^(.){300}x", ["-" * 300 + "x", "-" * 298 + "xx-x"]
    assert answered_by(pattern, rows) == {"counters": 1, "backtracker": 1}
    engines.check_against_re(re.compile(pattern), rows, COUNTERS)


def test_the_backtracker_keeps_the_rows_that_cost_it_less():
    pattern, rows = r"(?=(a))(a|aa){1,100}b", ["-" * 300 + "ab", "a" * 300 + "-aab"]
    answered = engines.rows_answered(lambda: harrow.extract_all(rows, pattern))
    assert answered == {"backtracker": 1, "counters": 1}
    assert harrow.findall(rows, pattern) == [[{"1": "a", "2": "a"}]] * 2


@pytest.mark.parametrize(("patterns", "rows"), sets.COUNTED_CASES)
def test_members_of_a_set(patterns, rows):
    oracles = [re.compile(pattern) for pattern in patterns]
    sets.check(harrow.PatternSet(patterns), oracles, rows, COUNTERS)


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        (r"(a|aa){1,500}b", "takes the rows that are left"),
        (r"(a|aa){1,5}b", "the pattern has no long count"),
        (r"(a|aa){1,500}\1", "the pattern refers to a group"),
        (r"(a|aa){1,500}(?>b|bc)", "takes the rows that are left"),
        (r"(?=(?:a|aa){1,500}b)", "takes the rows that are left"),
        (r"(?=(?:ab){1,500}b)", "the pattern has no repeat that it can count"),
        (r"(a|aa){1,500}" + "b" * 4000, "the pattern is too large"),
        ("(?=(?>b{3000}c?|)" * 9 + "(a|aa){1,300}x" + ")" * 9, "the pattern is too large"),
        (r"(ab){500}" + "b" * 200, "the pattern is long enough"),
    ],
    ids=lambda text: text[:30],
)
def test_explain_says_whether_it_is_used(pattern, reason):
    assert re.search(f"counters +{reason}", harrow.compile(pattern).explain("spans"))
