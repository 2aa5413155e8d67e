import pickle
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import harrow

ROWS = ["é=1, b=22", None, "", "c="]
PATTERN = harrow.compile(r"(?P<key>\w)=(\d+)?")
RULES = harrow.PatternSet([r"\d+", "(b)="])


@pytest.mark.parametrize(
    ("owner", "operation", "arguments", "options"),
    [
        *((PATTERN, name, (), {}) for name in ("contains", "match", "fullmatch", "count", "find")),
        *((PATTERN, name, (), {}) for name in ("findall", "extract", "extract_all", "spans")),
        (PATTERN, "extract", ([2, "key"],), {}),
        (PATTERN, "replace", (r"\2",), {"count": 1}),
        (PATTERN, "replace", (r"\2",), {"literal": True}),
        (PATTERN, "split", (), {"expand": True}),
        (PATTERN, "rsplit", (), {"maxsplit": 1}),
        *((RULES, name, (), {}) for name in ("first", "which", "hits", "spans", "redact")),
        (RULES, "replace", (["#", r"\1"],), {}),
    ],
)
def test_it_gives_what_the_method_gives(owner, operation, arguments, options):
    prepared = pickle.loads(pickle.dumps(owner.prepare(operation, *arguments, **options)))
    for kind in (pa.string(), pa.large_string(), pa.binary(), pa.string()):
        column = pa.array(ROWS).cast(kind)
        assert prepared(column) == getattr(owner, operation)(column, *arguments, **options)


def test_a_mistake_shows_as_it_is_prepared():
    with pytest.raises(harrow.PatternError):
        PATTERN.prepare("replace", r"\3")
    with pytest.raises(ValueError, match="no operation 'grep'"):
        PATTERN.prepare("grep")
    with pytest.raises(ValueError, match="leave out types"):
        PATTERN.prepare("extract", types="key:int")


def test_threads_share_it_and_it_outlasts_an_error():
    count = harrow.compile(r"(a+)\1[bc]", max_steps=1000).prepare("count", threads=1)
    with pytest.raises(harrow.LimitError, match="row 1"):
        count(["aab", "a" * 301 + "xab"])
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: count(["aab" * n]), range(40))) == [[n] for n in range(40)]


def test_it_remembers_that_a_literal_does_not_filter():
    pattern = harrow.compile(r'" (\d{3}) ')
    column = pa.array([f'"GET /{i}" 200 {i}' for i in range(2048)])

    def rows_through_the_literal(extract):
        before = harrow.tuning.rows_by_matcher()["literal"]
        for _ in range(100):
            extract(column)
        return harrow.tuning.rows_by_matcher()["literal"] - before

    assert 5 * rows_through_the_literal(pattern.prepare("extract")) < rows_through_the_literal(
        pattern.extract
    )


@pytest.mark.parametrize(
    "make", [pa.array, pl.Series, pd.Series, lambda rows: pa.array(rows).dictionary_encode()]
)
def test_a_column_may_stand_in_the_patterns_place(make):
    rng = random.Random(1)
    rows = [rng.choice([None, f"ab {i % 97} " * (i % 9)]) for i in range(40_000)]
    patterns = rng.choices([r"(\d+)", "(A)b", "(x*)", r"( \d)\b", None], k=len(rows))
    result = harrow.replace(make(rows), make(patterns), r"<\1>", flags=re.I)
    assert pa.chunked_array([pa.array(result)]).to_pylist() == [
        None if None in (row, pattern) else re.sub(pattern, r"<\1>", row, flags=re.I)
        for row, pattern in zip(rows, patterns, strict=True)
    ]


def test_patterns_by_row_need_one_type_and_one_length():
    patterns = pa.array(["(a)(b)", "(x)?(.)"])
    assert harrow.extract(["ab", "c"], patterns, [2]) == [{"2": "b"}, {"2": "c"}]
    with pytest.raises(ValueError, match="no one type"):
        harrow.extract(["ab", "c"], patterns)
    with pytest.raises(ValueError, match="has 1 rows, but there are 2 patterns"):
        harrow.count(["ab"], patterns)
    with pytest.raises(harrow.PatternError, match="row 1: "):
        harrow.count(["a", "b"], pa.array(["a", "("]))
