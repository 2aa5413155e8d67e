import datetime as dt

import polars as pl
import pytest

import harrow

PATTERN = r"(?P<day>\S+) (?P<n>\d+)"
RUNS = {
    "eager": lambda frame, expression: frame.select(expression),
    "lazy": lambda frame, expression: frame.lazy().select(expression).collect(),
    "streaming": lambda frame, expression: (
        frame.lazy().select(expression).collect(engine="streaming")
    ),
}


@pytest.mark.parametrize("run", RUNS)
@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical])
def test_extract(run, dtype):
    frame = pl.DataFrame({"line": pl.Series(["2026-03-02 7", None, "noise"], dtype=dtype)})
    result = RUNS[run](frame, pl.col("line").harrow.extract(PATTERN, types="day:date,n:int"))
    assert result.unnest("line").rows() == [(dt.date(2026, 3, 2), 7), (None, None), (None, None)]


@pytest.mark.parametrize(
    "operation", ["contains", "count", "find", "findall", "extract_all", "spans", "split"]
)
def test_a_lazy_query_knows_its_schema(operation):
    texts = ["a 1 b 2", None, ""]
    query = pl.LazyFrame({"t": texts}).select(getattr(pl.col("t").harrow, operation)(PATTERN))
    assert query.collect_schema() == query.collect().schema
    assert query.collect()["t"].to_list() == getattr(harrow, operation)(texts, PATTERN)


def test_streaming_from_parquet_to_parquet(tmp_path):
    lines = pl.DataFrame({"line": [f"id {i}" for i in range(300_000)]})
    lines.write_parquet(tmp_path / "in.parquet", row_group_size=10_000)
    (
        pl.scan_parquet(tmp_path / "in.parquet")
        .filter(pl.col("line").harrow.contains("0$"))
        .select(pl.col("line").harrow.extract(harrow.grok("%{INT:n:int}")))
        .unnest("line")
        .sink_parquet(tmp_path / "out.parquet")
    )
    assert pl.read_parquet(tmp_path / "out.parquet")["n"].to_list() == list(range(0, 300_000, 10))


def test_a_pattern_set():
    redacted = pl.col("t").harrow.replace(harrow.PatternSet(["a", "b"]), ["1", "2"])
    assert pl.LazyFrame({"t": ["cab"]}).select(redacted).collect().item() == "c12"


def test_expand_needs_the_data():
    assert pl.Series(["a b"]).harrow.split(" ", expand=True).to_list() == [{"0": "a", "1": "b"}]
    with pytest.raises(ValueError, match="lazy query"):
        pl.col("t").harrow.split(" ", expand=True)


@pytest.mark.parametrize("run", RUNS)
def test_an_error_keeps_its_message(run):
    with pytest.raises(
        (harrow.ConversionError, pl.exceptions.ComputeError), match="read 'oats' in"
    ):
        RUNS[run](pl.DataFrame({"t": ["oats"]}), pl.col("t").harrow.extract("(.+)", types="1:int"))


@pytest.mark.parametrize("name", ["Pattern", "Conversion", "Limit", "Device"])
def test_each_error_can_be_made_from_its_message(name):
    assert str(getattr(harrow, f"{name}Error")("the cause")) == "the cause"


@pytest.mark.parametrize("run", RUNS)
def test_a_pattern_from_an_expression(run):
    frame = pl.DataFrame({"s": ["a1b2", "aaaa", "x"], "rule": [r"\d", "a", None]})
    count = pl.col("s").harrow.count
    assert RUNS[run](frame, count(pl.col("rule")))["s"].to_list() == [2, 4, None]
    assert RUNS[run](frame, count(pl.lit("a")))["s"].to_list() == [1, 4, 0]
    assert frame["s"].harrow.replace(frame["rule"], "-").to_list() == ["a-b-", "----", None]
