import re

import pandas as pd
import pyarrow as pa
import pytest

import harrow

TEXTS = ["a=1 b=22", None, "noise", "É=3"]
PAIR = r"(?P<key>\w)=(?P<value>\d+)"


@pytest.fixture(
    params=[object, "string[python]", "string[pyarrow]", "category", pd.ArrowDtype(pa.string())],
    ids=str,
)
def series(request):
    return pd.Series(TEXTS, index=["w", "x", "x", "z"], dtype=request.param, name="line")


def values(series):
    return pa.array(series).to_pylist()


def test_extract_gives_a_typed_frame_with_the_index(series):
    frame = series.harrow.extract(PAIR, types={"value": int})
    assert frame.index.equals(series.index)
    assert frame["value"].dtype == pd.ArrowDtype(pa.int64())
    assert {name: values(frame[name]) for name in frame} == {
        "key": ["a", None, None, "É"],
        "value": [1, None, None, 3],
    }


@pytest.mark.parametrize(
    ("operation", "arguments"),
    [
        *[(name, ()) for name in ["contains", "match", "fullmatch", "count", "find", "findall"]],
        *[(name, ()) for name in ["extract_all", "spans"]],
        ("replace", (r"\2", 1)),
        ("split", (1,)),
        ("rsplit", (1,)),
    ],
)
def test_other_operations_give_a_series(series, operation, arguments):
    result = getattr(series.harrow, operation)(PAIR, *arguments)
    assert (result.name, list(result.index)) == ("line", list(series.index))
    assert values(result) == getattr(harrow, operation)(TEXTS, PAIR, *arguments)


def test_a_result_selects_rows(series):
    assert list(series[series.harrow.contains("é", flags=re.I)]) == ["É=3"]


def test_expand_and_grok_give_frames(series):
    assert values(series.harrow.split(" ", expand=True)["1"]) == ["b=22", None, None, None]
    assert series.harrow.extract(harrow.grok("b=%{INT:n:int}"))["n"].sum() == 22


def test_an_empty_series_has_the_columns():
    assert list(pd.Series([], dtype=object).harrow.extract(PAIR)) == ["key", "value"]


def test_a_pattern_set(series):
    rules = harrow.PatternSet(["noise", r"=(\d)"])
    assert values(series.harrow.first(rules)) == [1, None, 0, 1]
    assert values(series.harrow.extract(rules)["groups"]) == [["1"], None, [], ["3"]]
    with pytest.raises(TypeError, match="no operation 'find'"):
        series.harrow.find(rules)


def test_a_column_that_was_left_blank_is_all_null():
    assert pd.Series([float("nan")] * 2).harrow.contains("a").isna().tolist() == [True, True]
    with pytest.raises(TypeError, match="string"):
        pd.Series([float("nan"), 1.5]).harrow.contains("a")


def test_patterns_from_a_series_go_by_label():
    texts = pd.Series(["aab", "abb"], index=["x", "y"])
    assert texts.harrow.count(pd.Series(["b", "a"], index=["y", "x"])).tolist() == [2, 2]
