"""Choosing a dialect, and what Harrow says about patterns that it cannot or should not take."""

import pickle
import re
import warnings

import duckdb
import pandas as pd
import polars as pl
import pytest

import harrow
from support import devices, engines

DIALECTS = ["python", "re2", "rust", "java"]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_pickle_carries_the_dialect(dialect):
    pattern = pickle.loads(pickle.dumps(harrow.compile("a*", re.I, dialect=dialect)))
    members = pickle.loads(pickle.dumps(harrow.PatternSet([pattern])))
    assert (pattern.dialect, pattern.flags, members.dialect) == (dialect, re.I, dialect)
    wanted = ["-b-" if dialect in ("re2", "rust") else "--b-"]
    assert pattern.replace(["Ab"], "-") == members.replace(["Ab"], "-") == wanted
    assert (
        eval(repr(pattern))
        == pattern
        != harrow.compile("a*", re.I, dialect=DIALECTS[DIALECTS.index(dialect) - 1])
    )


def test_the_first_pickles_still_load():
    pattern = pickle.loads(b"charrow\nPattern\n(V\\u005cw\nI2\nI1000000\nI1000\ntR.")
    members = pickle.loads(b"charrow\nPatternSet\n(((V\\u005cw\nI0\nttI0\nI1000000\nI1000\ntR.")
    assert (pattern.dialect, members.dialect, pattern.max_steps) == ("python", "python", 1000)
    assert (pattern.contains(["é"]), members.first(["é"])) == ([True], [0])


def test_every_way_in_takes_a_dialect():
    assert harrow.findall(["aé"], r"\w", dialect="re2") == [["a"]]
    assert pd.Series(["aé"]).harrow.replace(r"(\w)", "<$1>", dialect="java").tolist() == ["<a>é"]
    query = pl.col("s").harrow.count(r"[\w--a]", dialect="rust")
    assert pl.LazyFrame({"s": ["aé"]}).select(query).collect().item() == 1
    connection = duckdb.connect()
    harrow.duckdb.register(connection, dialect="re2")
    assert connection.sql(r"select harrow_replace('aé', '\w', '<\0>')").fetchall() == [("<a>é",)]


def test_a_compiled_pattern_keeps_its_dialect():
    java = harrow.compile(r"\w", dialect="java")
    assert harrow.compile(java, re.I).dialect == "java"
    assert harrow.count(["aé"], java) == [1]
    for call in [
        lambda: harrow.compile(java, dialect="python"),
        lambda: harrow.compile(re.compile("a"), dialect="java"),
        lambda: harrow.PatternSet([java, harrow.compile("a")]),
    ]:
        with pytest.raises(ValueError, match="has the dialect"):
            call()


def test_unknown_dialects_and_flags():
    with pytest.raises(
        ValueError, match="unknown dialect 'pcre': expected python, re2, rust or java"
    ):
        harrow.compile("a", dialect="pcre")
    with pytest.raises(ValueError, match="MULTILINE or DOTALL in the re2 dialect"):
        harrow.compile("a", re.X, dialect="re2")


@pytest.mark.parametrize(
    ("dialect", "text", "position", "named"),
    [
        ("re2", r"a\C", 1, r"\C"),
        ("re2", "a(?:|b+)*", 8, "a loop"),
        ("rust", r"\p{scx:Han}", 0, "scx:Han"),
        ("java", r"a\G", 1, r"\G"),
        ("java", r"\X", 0, r"\X"),
        ("java", r"\b{g}", 0, r"\b{g}"),
        ("java", r"\N{DIGIT ONE}", 0, r"\N"),
        ("java", r"(?:\1|(a))+", 3, "a later group"),
        ("java", "(?<=a.*)b", 0, "a lookbehind"),
        ("java", "(?<=a?+)b", 0, "possessive"),
        ("java", "(?:^|a){2}", 7, "a least count"),
        ("java", r"\b(?U)\b", 6, "(?U)"),
        ("java", "$(?d)$", 5, "(?d)"),
        ("java", "[a&&]", 2, "&&"),
        ("java", r"(?:(a)b)*\1", 10, "an attempt that failed"),
    ],
)
def test_what_would_be_inexact_is_refused_by_name(dialect, text, position, named):
    with pytest.raises(harrow.PatternError, match="not supported") as caught:
        harrow.compile(text, dialect=dialect)
    assert named in str(caught.value)
    assert caught.value.position == position
    assert str(caught.value).endswith(f"\n  {text}\n  {' ' * position}^")


def test_a_group_that_java_may_leave_stale_is_never_returned():
    pattern = harrow.compile("(?:(a)b)*(c)", dialect="java")
    assert pattern.replace(["ab c"], "<$2>") == ["ab <c>"]
    for call in [
        lambda: pattern.extract(["c"]),
        lambda: pattern.replace(["c"], "$1"),
        lambda: harrow.PatternSet([pattern]).extract(["c"]),
        lambda: harrow.PatternSet([pattern]).redact(["c"], "$1"),
    ]:
        with pytest.raises(ValueError, match="group 1 is not supported"):
            call()


@pytest.mark.parametrize(
    ("dialect", "text", "others"),
    [
        ("python", r"\Qa|b\E", "re2 or java"),
        ("python", r"\p{Alphabetic}", "rust"),
        ("re2", r"(a)\1", "python or java"),
        ("rust", "(?<=a)b", "python or java"),
        ("java", "(?P<n>a)", "python or re2 or rust"),
    ],
)
def test_an_error_names_the_dialects_that_take_the_pattern(dialect, text, others):
    with pytest.raises(
        harrow.PatternError, match=rf"\^\nhint: .* valid with the dialect {others}$"
    ):
        harrow.compile(text, dialect=dialect)


def test_an_error_in_a_template_gets_a_hint():
    with pytest.raises(harrow.PatternError, match=r"\^\nhint: .* the python dialect: .* is \\1"):
        harrow.replace(["a"], "(a)", r"\g<1>", dialect="re2")


@pytest.mark.parametrize(
    ("dialect", "template", "result"),
    [
        ("python", "$1", "$1"),
        ("python", r"\0", "\0"),
        ("re2", "${1}", "${1}"),
        ("rust", r"\1", r"\1"),
        ("rust", "$1st", ""),
        ("java", r"\1", "1"),
    ],
)
def test_a_valid_template_of_another_dialect_warns(dialect, template, result):
    with pytest.warns(harrow.DialectWarning) as caught:
        assert harrow.replace(["a"], "(a)", template, dialect=dialect) == [result]
    assert caught[0].filename == __file__


def test_dollars_that_are_surely_text_do_not_warn():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert harrow.replace(["a"], "a", "$1") == ["$1"]
        assert harrow.replace(["a"], "(a)", r"$1 \1") == ["$1 a"]
        assert harrow.replace(["a"], "(a)", "$0.50") == ["$0.50"]
        assert harrow.replace(["a"], "(a)", "$1", literal=True) == ["$1"]
        assert harrow.replace(["a"], "(a)", r"\$1", dialect="java") == ["$1"]
        assert harrow.replace(["a"], "(a)", "$$1", dialect="rust") == ["$1"]


@pytest.mark.parametrize(("dialect", "text"), [("python", "[a-z&&[^b]]"), ("java", "[[:alpha:]]")])
def test_a_valid_class_of_another_dialect_warns(dialect, text):
    with pytest.warns(harrow.DialectWarning):
        harrow.Pattern(text, dialect=dialect)


@pytest.mark.parametrize("target", [None, *list(devices.LAUNCH_TABLES)[:2]])
@pytest.mark.parametrize(
    ("dialect", "whole", "once", "last"),
    [
        ("python", ["", "", "a", ",", "", "", "b", "", ""], ["", "", "a,b"], ["a,b", "", ""]),
        ("re2", ["a", "b"], ["a", "b"], ["a", "b"]),
        ("rust", ["", "a", "b", ""], ["", "a,b"], ["a,b", ""]),
        ("java", ["a", "", "b", ""], ["a", "b"], ["a,b", ""]),
    ],
)
def test_split_at_empty_matches(dialect, whole, once, last, target):
    pattern, rows = harrow.compile("(,?)", dialect=dialect), ["a,b", None]
    wanted = {("split",): [whole, None], ("split", 1): [once, None], ("rsplit", 1): [last, None]}
    engines.check_calls(pattern, rows, wanted, [(None, target)])


@pytest.mark.parametrize("target", [None, "default"])
def test_a_dropped_match_does_not_use_up_the_count(target):
    pattern = harrow.compile("a*", dialect="rust")
    for subject in [pattern, harrow.PatternSet([pattern])]:
        engines.check_calls(subject, ["abab"], {("replace", "-", 2): ["-b-b"]}, [(None, target)])


@pytest.mark.parametrize(
    ("dialect", "text"), [("rust", "a" + "*" * 7000), ("rust", "[" * 99), ("java", "[" * 99)]
)
def test_deep_nesting_is_a_limit(dialect, text):
    with pytest.raises(harrow.LimitError, match="nest"):
        harrow.compile(text, dialect=dialect)


def test_a_long_run_of_marks_takes_linear_time():
    assert harrow.count(["-" + "\u0301" * 2_000_000 + "a"], r"\b", dialect="java") == [2]


def test_the_command_line_takes_a_dialect(run, tmp_path):
    assert run("replace", "--dialect", "java", r"(\w+)", "<$1>", stdin="aé\n") == "<a>é\n"
    assert run("replace", r"(\w+)", "<$1>", stdin="aé\n") == "<$1>\n"
    assert "looks like one for the rust dialect" in run.errors
    (tmp_path / "rules.txt").write_text("\\Q1+1\\E\n")
    assert (
        run("redact", "--dialect", "re2", "--rules", "rules.txt", stdin="1+1\n") == "[REDACTED]\n"
    )
    assert "unknown dialect" in run("grep", "--dialect", "pcre", "a", status=2)
    assert "--grok" in run("grep", "--dialect", "re2", "--grok", "%{INT}", status=2)
