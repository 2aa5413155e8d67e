"""Which matcher answers, and that handing rows on loses nothing."""

import os
import random
import re
import subprocess
import sys

import pyarrow as pa
import pytest

import harrow
from support import engines

ROWS = pa.array(["id=17 ok", "nothing here", "id=x"] * 100)


@pytest.mark.parametrize("matcher", harrow.tuning.matchers())
def test_a_preferred_matcher_answers_alone(matcher):
    pattern = harrow.compile(r"id=\d{2}" if matcher == "counters" else "id=")
    with engines.engine(matcher):
        assert engines.rows_answered(lambda: pattern.find(ROWS)) == {matcher: len(ROWS)}
        assert re.search(rf"in order:\n +{matcher} ", pattern.explain("find"))


@pytest.mark.parametrize(
    ("operation", "pattern", "answered"),
    [
        ("contains", ".*nothing.*", {"literal": 300}),
        ("contains", r"id=\d", {"literal": 300}),
        ("findall", r"id=(\d+)", {"literal": 300}),
        ("contains", r"\w\w=\d", {"literal": 100, "bitstreams": 200}),
        ("extract", r"^(\w+)=(\d+)", {"steps": 300}),
        ("count", r"\w+", {"bitstreams": 300}),
        ("count", r"(?:\d*|x)*\w", {"dfa": 300}),
        ("extract", r"(\d*)*[7k]", {"dfa": 300}),
        ("extract", r"(\d)\1|(?=(k))", {"backtracker": 300}),
    ],
)
def test_the_dispatcher_chooses(operation, pattern, answered):
    assert engines.rows_answered(lambda: getattr(harrow, operation)(ROWS, pattern)) == answered


def test_explain_says_why_a_matcher_is_not_used():
    text = harrow.compile("(a*)*b").explain("extract")
    assert re.search(r"not used:.*bitstreams +a loop's body can match nothing", text, re.S)
    with pytest.raises(ValueError, match="unknown operation 'nope'"):
        harrow.compile("a").explain("nope")


def test_explain_gives_the_share_of_each_matcher():
    text = harrow.compile(r"\w\w=\d").explain("contains", ROWS)
    shares = re.findall(r"(\w+) +(\d+) \((.*)%\)", text.split("rows answered:")[1])
    assert shares == [
        ("literal", "100", "33.3"),
        ("bitstreams", "200", "66.7"),
        ("backtracker", "0", "0.0"),
    ]


def test_steps_go_on_to_the_next_arm_and_unset_the_groups_of_the_last():
    pattern = harrow.compile(r"^(?:(\d+)\.(\d+)|(\w+)) (.)")
    rows = ["1.5 a", "15 b", "1x c", "1. d"]
    assert engines.rows_answered(lambda: pattern.extract(rows)) == {"steps": 4}
    engines.check_against_re(re.compile(pattern.pattern), rows)


def test_the_bit_streams_answer_empty_rows():
    rows = ["", "a", None, ""]
    with engines.engine("bitstreams"):
        assert engines.rows_answered(lambda: harrow.count(rows, "a*")) == {"bitstreams": 4}
    engines.check_against_re(re.compile(r"(a)?(b*)|c"), rows)


@pytest.mark.parametrize(
    "pattern",
    [r"id=(\d+)", r"(?i)key=(\w+)", r"(?:aab|ab)(c+)", r"id=([a-z=]{0,3}\d)", r"id=(\w|\w\w)!"],
)
def test_followed_hits_give_what_re_does(pattern):
    rows = [
        "id=1 id=x id=23",
        "id=id=4id=5",
        "aabcc abc ab",
        "\u212aey=1 KEY=é",
        "id=",
        "id=ab!",
        None,
    ]
    rows += ["id=7 abc key=v " * starts for starts in [23, 24, 25, 200]]
    assert "begins with a literal" in harrow.compile(pattern).explain("extract_all")
    engines.check_against_re(re.compile(pattern), [*rows, *["-" * 999] * 50, *rows])


@pytest.mark.parametrize("pattern", ["[ёЁ]", "([«»—])", "[ёЁ]+", "(?:[#—]{1,2})+?", "(?i)k"])
def test_a_lone_class_of_few_characters_is_found_as_literals(pattern):
    rows = ["ёЁё сБ", "«#—#»", "–ª\u212ak", *["просто строка без тех букв, " * 20] * 50]
    assert engines.rows_answered(lambda: harrow.count(rows, pattern))["literal"] >= 50
    engines.check_against_re(re.compile(pattern), rows[:5])


@pytest.mark.parametrize(
    "pattern",
    [
        *['"[^"]*"', "([^,]+),(.*?)$", "(?:([^,]*),)+", "[^,]+", "a(.*?)(?:,|$)"],
        # These could stop inside a character.
        *["[^,]+?", "([^,]+)([^a]+)", "(?:([^,]+),?){2}", "a[^,]{2,}", "a(.+?),?", r"[^,]+(?a:\B)"],
    ],
)
def test_open_runs_keep_characters_whole(pattern):
    engines.check_against_re(
        re.compile(pattern), ['"é","中😀"', "aé", "é", "a中,ж,", "😀a", "aж,é"]
    )


@pytest.mark.parametrize("target", harrow.tuning.simd_targets())
@pytest.mark.parametrize("pattern", ["Q", "QZ", "Quick-K", "(?i)kq", "(?i)quick-k", r"Quick-K\w*"])
def test_the_screen_loses_no_hit_at_any_alignment(pattern, target):
    words = ["Quick-K", "QZ", "qu\u0131c\u212a-k", "Quack-K"]
    rows = [
        "".join(word + "." * (gap + 1500) for word in words) + words[gap % 3] for gap in range(9)
    ]
    with engines.engine("literal", target):
        for shift in range(257):
            column = pa.array(["." * shift, *rows[shift % 9 :], "." * 300])[1:]
            expected = [re.findall(pattern, row) for row in column.to_pylist()]
            assert harrow.findall(column, pattern).to_pylist() == expected


@pytest.mark.parametrize("pattern", ["QZX-able", "(?i)qzx-able", r"QZX-able|JQK-ever\d"])
def test_probes_that_mislead_are_fitted_to_the_text(pattern):
    rows = ["QZX-abut JQK-even" + "." * 200] * 30_000
    rows[::97] = ["a QZX-able JQK-ever1"] * len(rows[::97])
    harrow.set_threads(1)
    with engines.engine("literal"):
        assert harrow.findall(rows, pattern) == [re.findall(pattern, row) for row in rows]


def test_a_literal_that_is_everywhere_steps_aside():
    rows = pa.array(["#1 and more text"] * 200_000 + ["none in this row"] * 400_000)
    harrow.set_threads(1)
    answered = engines.rows_answered(lambda: harrow.contains(rows, r"#\d"))
    assert answered["bitstreams"] > 200_000
    assert answered["literal"] > 200_000


def test_a_long_loop_moves_on_from_the_bit_streams():
    rows = pa.array(["<" + "a1" * 5000 + ">", "<a1a>"])
    pattern = harrow.compile(r"\W(?:\w\d)*\W")
    assert engines.rows_answered(lambda: pattern.count(rows)) == {"dfa": 2}
    assert pattern.count(rows).to_pylist() == [1, 0]


def test_a_dfa_that_overflows_hands_over():
    rng = random.Random(1)
    rows = ["".join(rng.choices("ab", k=100)) for _ in range(6000)]
    pattern = "[ab]*a[ab]{20}b"
    with engines.engine("dfa"):
        results = []
        answered = engines.rows_answered(lambda: results.append(harrow.findall(rows, pattern)))
    assert answered["backtracker"] > 0
    assert results == [[re.findall(pattern, row) for row in rows]]


@pytest.mark.parametrize("matcher", engines.MATCHERS)
@pytest.mark.parametrize(
    ("pattern", "unit", "count"),
    [(r"^(a+)+$", "a", 0), (r".*[^A-Z!]|[A-Z]", "A", 300_000), (r".*.*=.*;", "x=", 0)],
)
def test_patterns_that_hang_a_backtracker_finish(matcher, pattern, unit, count):
    with engines.engine(matcher):
        assert len(harrow.findall([unit * 300_000 + "!"], pattern)[0]) == count


@pytest.mark.parametrize("threads", [2, 7])
def test_threads_give_the_same_result(threads):
    rng = random.Random(threads)
    rows = [rng.choice([None, "", "k=1", "é=22 b= c=3 " * rng.randrange(9)]) for _ in range(90_000)]
    column = pa.chunked_array([["x=1" * 200_000], ["a=1"] * 50_000, [], rows], pa.string())
    pattern = harrow.compile(r"(\w)=(\d+)?")
    for call in [("contains",), ("count",), ("extract",), ("spans",), ("split",), ("replace", "_")]:
        harrow.set_threads(1)
        alone = getattr(pattern, call[0])(column, *call[1:])
        harrow.set_threads(threads)
        together = getattr(pattern, call[0])(column, *call[1:])
        together.validate(full=True)
        assert together.equals(alone), call


@pytest.mark.parametrize(
    ("variable", "value", "expected"),
    [
        ("HARROW_MATCHER", "dfa", "dfa          preferred"),
        ("HARROW_MATCHER", "fast", "unknown matcher 'fast'"),
        ("HARROW_DEVICE", "cuda", "'cuda' is not available"),
    ],
)
def test_the_environment_sets_defaults(variable, value, expected):
    code = "import harrow; print(harrow.compile('a').explain())"
    run = subprocess.run(
        [sys.executable, "-c", code], env={**os.environ, variable: value}, capture_output=True
    )
    assert expected in (run.stdout + run.stderr).decode()
