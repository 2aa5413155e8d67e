"""cuDF's columns go in and come back, and its own methods are Harrow's under acceleration."""

import contextlib
import datetime as dt
import gc
import re

import pyarrow as pa
import pytest

import harrow
from support import reference
from support.rapids import ARE_REAL, cudf, plc, rmm

ROWS = ["skip", "a=1 b=22", None, "", "é=3", "none", "c=4"]
PATTERN = harrow.compile(r"(?P<key>\w)=(\d)(\d)?")


def series(rows=ROWS):
    return cudf.Series(rows, index=list(range(10, 10 + len(rows))), name="text")


def values(column):
    return (column if isinstance(column, pa.Array) else column.to_arrow()).to_pylist()


@pytest.mark.parametrize("kind", ["str", "category"])
@pytest.mark.parametrize("call", reference.calls_for(PATTERN), ids=str)
def test_a_series_keeps_its_index_nulls_and_names(call, kind):
    operation, *arguments = call
    column = (series().astype(kind) if kind == "category" else series())[1:]
    got = getattr(column.harrow, operation)(PATTERN, *arguments)
    want = getattr(PATTERN, operation)(pa.array(ROWS[1:]), *arguments)
    if operation == "extract":
        assert list(got.columns) == ["key", "2", "3"]
        assert [values(got[name]) for name in got.columns] == [*map(values, want.flatten())]
        got = got["key"]
    else:
        assert (type(got), got.name, values(got)) == (cudf.Series, "text", values(want))
    assert values(got.index) == list(range(11, 17))


def test_a_column_of_pylibcudf_comes_back_as_one():
    column = plc.Column.from_arrow(pa.array(ROWS, pa.large_string()))
    result = harrow.findall(column, r"\d+")
    assert (type(result), values(result)) == (plc.Column, harrow.findall(ROWS, r"\d+"))


def test_nothing_passes_through_the_host():
    stages = harrow.tuning.time_stages(lambda: harrow.extract(series(), PATTERN, types="2:int"))
    assert "convert" in stages
    assert not [stage for stage in stages if stage.endswith(("upload", "download"))]


@pytest.mark.parametrize("device", ["auto", "cpu"])
def test_typed_fields_and_expanded_lists_are_frames(device):
    log = series(["7 2026-03-02T08:00+01:00", "-"])
    types = {"n": int, "at": "timestamptz"}
    frame = log.harrow.extract(r"(?P<n>\d) (?P<at>.*)", types=types, device=device)
    assert values(frame["n"]) == [7, None]
    assert values(frame["at"]) == [dt.datetime(2026, 3, 2, 7, tzinfo=dt.timezone.utc), None]
    assert values(harrow.split(log, " ", expand=True, device=device)["0"]) == ["7", "-"]


def test_a_series_of_numbers_is_refused():
    with pytest.raises(TypeError, match="string"):
        harrow.count(cudf.Series([1, 2]), "a")


@pytest.mark.skipif(ARE_REAL, reason="only the stand-in tells what it has lent")
def test_results_are_in_the_memory_of_rmm():
    gc.collect()
    lent = rmm.mr.get_current_device_resource().buffers
    before = len(lent)
    result = harrow.count(series(), "=")
    assert result.to_arrow().buffers()[1].address in lent
    del result
    assert len(lent) == before


def by_row(function):
    return [None if row is None else function(row) for row in ROWS]


def padded(lists):
    width = max(len(items or []) for items in lists)
    return [[items[i] if i < len(items or []) else None for items in lists] for i in range(width)]


FINDALL = plc.strings.findall
ACCELERATED = [
    ("contains_re", (r"\d\d|ne$", 0), by_row(lambda row: bool(re.search(r"\d\d|ne$", row)))),
    ("matches_re", (r"\w=", 0), by_row(lambda row: bool(re.match(r"\w=", row)))),
    ("count_re", (r"(\d)", 0), by_row(lambda row: len(re.findall(r"\d", row)))),
    ("findall", (FINDALL.findall, r"[^\s=]+"), by_row(lambda row: re.findall(r"[^\s=]+", row))),
    ("findall", (FINDALL.find_re, "="), by_row(lambda row: row.find("="))),
    ("replace_re", (r"\d", r"\1", 1), by_row(lambda row: re.sub(r"\d", r"\\1", row, count=1))),
    ("replace_with_backrefs", ("(.)=", "${1}0"), by_row(lambda row: row.replace("=", "0"))),
    ("replace_with_backrefs", ("(=)", r"\1\1"), by_row(lambda row: row.replace("=", "=="))),
    ("split_record_re", ("( |=)", -1), by_row(lambda row: re.split(" |=", row))),
    ("rsplit_record_re", ("=", 1), by_row(lambda row: row.rsplit("=", 1))),
    ("split_re", ("=", 1), padded(by_row(lambda row: row.split("=", 1)))),
    ("rsplit_re", ("=", -1), padded(by_row(lambda row: row.split("=")))),
    ("extract", ("(b)=(2)", 0), [[None, value, *[None] * 5] for value in "b2"]),
]


def answer(result):
    return [*map(values, result.values())] if isinstance(result, dict) else values(result)


@pytest.mark.parametrize(("method", "arguments", "expected"), ACCELERATED)
def test_accelerated_methods(method, arguments, expected):
    with harrow.accelerate(always=True) as calls:
        assert answer(getattr(series()._column, method)(*arguments)) == expected
    assert calls.taken == {f"cudf.{method}": 1}
    if ARE_REAL:
        assert answer(getattr(series()._column, method)(*arguments)) == expected


def reason_left(method, *arguments, rows=ROWS, always=True):
    with harrow.accelerate(always=always) as calls, contextlib.suppress(RuntimeError, ValueError):
        getattr(series(rows)._column, method)(*arguments)
    return "".join(why for _, why in calls.left)


@pytest.mark.parametrize(
    "pattern",
    [
        r"a(?=b)",
        r"(a)\1",
        "a++",
        "a{1000}",
        "a{,2}",
        "(?i)a",
        r"a\Z",
        r"\B",
        "a|",
        "()",
        "[-a]",
        "[[a]",
        "[^]a]",
        r"\u00e9",
        "a{",
        "(?P<n>a)",
        "(a*)+",
        "(a|b?){2}",
        "(^)?",
        "(",
        "",
    ],
)
def test_syntax_that_cudf_reads_in_its_own_way_is_left(pattern):
    assert reason_left("contains_re", pattern, 0)


@pytest.mark.parametrize(
    ("call", "rows", "says"),
    [
        (("count_re", r"\d", 0), ["❽"], "classes in its own way"),
        (("count_re", r"[^\W]", 0), ["a\n"], "classes in its own way"),
        (("contains_re", "k", re.I), ["é"], "classes in its own way"),
        (("count_re", "a*", 0), ROWS, "can be empty"),
        (("extract", "(?:(a)b)+", 0), ROWS, "repeats one"),
        (("findall", FINDALL.findall, "(a)"), ROWS, "has a group"),
        (("replace_re", "a", "b", 0), ROWS, "count"),
        (("replace_with_backrefs", "(a)", r"\1\n"), ROWS, "template"),
        (("replace_with_backrefs", "(a)", r"\2"), ROWS, "template"),
    ],
)
def test_calls_that_might_differ_are_left(call, rows, says):
    assert says in reason_left(*call, rows=rows)


def test_a_short_column_is_left():
    assert "too short" in reason_left("count_re", "a", 0, always=False)
