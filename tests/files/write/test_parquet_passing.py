"""What passes through Parquet and Arrow files unchanged, and what must not stay in them."""

import datetime as dt
import json
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

TO_PARQUET = ["in.parquet", "--column", "m", "-o", "out.parquet"]
KEEPING_ALL = [["replace", "never", ""], ["grep", "-v", "never"]]


@pytest.mark.parametrize("command", KEEPING_ALL, ids=["replace", "grep"])
@pytest.mark.parametrize("texts", [["a", "b"], pd.Categorical(["a", "b"], ["b", "a"], True)])
def test_a_frame_comes_back_the_same(run, command, texts):
    columns = {"m": texts, "n": pd.array([2**53 + 1, None], "Int64")}
    frame = pd.DataFrame(columns, index=pd.Index([10, 20], name="id"))
    frame.to_parquet("in.parquet")
    run(*command, *TO_PARQUET)
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), frame)


def test_metadata_about_columns_that_changed_is_not_kept(run):
    spark = b"org.apache.spark.sql.parquet.row.metadata"
    frame = pd.DataFrame({"m": pd.array(["7"], "string")}, index=pd.Index([10], name="id"))
    table = pa.Table.from_pandas(frame)
    metadata = table.schema.metadata | {spark: b"{}", b"origin": b"farm"}
    pq.write_table(table.replace_schema_metadata(metadata), "in.parquet")
    run("grep", "7", *TO_PARQUET)
    assert pq.read_schema("out.parquet").metadata == metadata
    run("extract", r"(?P<m>\d)", "--types", "m:int", *TO_PARQUET)
    assert set(pq.read_schema("out.parquet").metadata) == {b"pandas", b"origin"}
    assert pd.read_parquet("out.parquet").to_dict() == {"m": {10: 7}}


def test_geoparquet_keeps_what_is_true_of_the_result(run):
    shape = {"encoding": "WKB", "geometry_types": ["Point"], "bbox": [0, 0, 1.5, 1]}
    geo = {"version": "1.1.0", "primary_column": "g", "columns": {"g": shape}}
    table = pa.table({"m": ["a"], "g": [b"\1"]}, metadata={"geo": json.dumps(geo)})
    pq.write_table(table, "in.parquet")

    def written(*more):
        run("count", "a", *more, *TO_PARQUET)
        return json.loads(pq.read_metadata("out.parquet").metadata[b"geo"])

    assert written() == geo
    assert written("in.parquet")["columns"]["g"] == {"encoding": "WKB", "geometry_types": []}


@pytest.mark.parametrize("command", KEEPING_ALL, ids=["replace", "grep"])
@pytest.mark.parametrize(
    "value",
    [
        "uuid()",
        """'{"a":1}'::json""",
        "interval 14 month + interval 3 day",
        "[{'i': interval 1 day, 'u': uuid()}]",
        "timetz '08:01:07+00'",
        "time '08:01:07'",
        "1.50::decimal(9, 2)",
    ],
)
def test_logical_types(run, command, value):
    duckdb.sql(f"copy (select 'a' m, {value} v) to 'in.parquet'")
    run(*command, *TO_PARQUET)
    before, after = (duckdb.sql(f"from '{name}.parquet'") for name in ("in", "out"))
    assert (after.types, after.fetchall()) == (before.types, before.fetchall())


def test_json_can_be_matched_and_a_uuid_is_spelt(run):
    uuid = "550e8400-e29b-41d4-a716-446655440000"
    duckdb.sql(f"""copy (select '{{"a":1}}'::json m, '{uuid}'::uuid u) to 'in.parquet'""")
    run("replace", "a", "b", "in.parquet", "-o", "out.parquet")
    output = run("grep", '"b"', "out.parquet", "--format", "jsonl")
    assert json.loads(output) == {"m": {"b": 1}, "u": uuid}


def write_int96(name, times):
    table = pa.table({"m": ["a"] * len(times), "t": times})
    pq.write_table(table, name, use_deprecated_int96_timestamps=True, store_schema=False)


@pytest.mark.parametrize(
    "times",
    [
        pa.array([dt.datetime(9999, 12, 31), None, dt.datetime(1, 1, 1, 0, 0, 0, 5)]),
        pa.array([1_772_438_467_000_000_001], pa.timestamp("ns")),
    ],
    ids=["far", "nanoseconds"],
)
def test_int96_times(run, times):
    write_int96("in.parquet", times)
    run("grep", "a", *TO_PARQUET)
    assert pq.read_table("out.parquet")["t"].chunk(0) == times


def test_dropped_rows_leave_the_dictionary(run):
    levels = ["low", "secret@farm", "middle", "high"]
    values = pd.Categorical(["high"] * 100 + levels * 20_000, levels, ordered=True)
    pd.DataFrame({"m": values}).to_parquet("in.parquet")
    run("grep", "-v", "@", *TO_PARQUET)
    assert list(pd.read_parquet("out.parquet").m.cat.categories) == ["low", "middle", "high"]
    run("extract", "^(?P<n>[a-z]+)$", "--keep", "--unmatched", "rest.parquet", *TO_PARQUET)
    assert "secret@farm" not in pd.read_parquet("out.parquet").m.cat.categories
    assert list(pd.read_parquet("rest.parquet").m.cat.categories) == ["secret@farm"]


def test_dropped_rows_leave_nested_dictionaries_and_the_buffers_of_views(run):
    texts = ["a line that is kept"] * 40_000 + ["a line with secret@farm"]
    coded = pl.Series(texts, dtype=pl.Categorical)
    pl.DataFrame({"m": texts, "c": coded}).with_columns(pl.struct("c")).write_ipc("in.arrow")
    for name in ["out.arrow", "out.parquet"]:
        run("grep", "-v", "@", "in.arrow", "-o", name)
        assert b"@farm" not in Path(name).read_bytes()
    assert pl.read_parquet("out.parquet").height == 40_000


def test_an_enum_has_the_values_that_replace_gives_it(run):
    pl.DataFrame({"m": pl.Series(["a", "b"], dtype=pl.Enum(["b", "a"]))}).write_parquet(
        "in.parquet"
    )
    run("replace", "a", "new", *TO_PARQUET)
    column = pl.read_parquet("out.parquet")["m"]
    assert (column.to_list(), column.dtype) == (["new", "b"], pl.Enum(["b", "new"]))
    assert "not the same Enum" in run("grep", ".", "in.parquet", "out.parquet", status=2)


@pytest.mark.parametrize("ending", ["parquet", "arrow"])
def test_an_index_that_is_stored_as_a_range(run, ending):
    frame = pd.DataFrame({"m": list("abc")}, pd.RangeIndex(10, 3, -3, name="id"))
    frame.to_parquet("in.parquet")
    table = pq.read_table("in.parquet")
    with pa.ipc.new_file("in.arrow", table.schema) as writer:
        writer.write(table)
    run("grep", "[bc]", f"in.{ending}", "-o", "out.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), frame[1:])
    assert run("grep", "c", f"in.{ending}", "--format", "csv") == "m,id\nc,4\n"


def test_joined_files_may_have_more_categories_than_each(run):
    names = [[f"{file}{i}" for i in range(100)] for file in "ab"]
    for file, values in zip("ab", names, strict=True):
        pd.DataFrame({"m": pd.Categorical(values)}).to_parquet(f"{file}.parquet")
    run("grep", ".", "a.parquet", "b.parquet", "-o", "out.parquet")
    assert pd.read_parquet("out.parquet")["m"].tolist() == names[0] + names[1]


def test_pandas_reads_a_partition_column_that_has_become_text(run):
    frame = pd.DataFrame({"m": ["a", "b"], "k": pd.array([False, True], "boolean")})
    frame.to_parquet("in", partition_cols=["k"])
    run("grep", ".", "in", "-o", "out.parquet")
    assert pd.read_parquet("out.parquet")["k"].tolist() == ["false", "true"]


def test_geoparquet_outlives_the_renaming_of_another_column(run):
    geo = {b"geo": b'{"columns":{"shape":{}}}'}
    pq.write_table(pa.table({"shape": [b"x"], "pop2020": [1]}, metadata=geo), "in.parquet")
    Path("rules").write_text("2020\n")
    run("redact", "--rules", "rules", "in.parquet", "-o", "out.parquet")
    assert pq.read_schema("out.parquet").metadata == geo
