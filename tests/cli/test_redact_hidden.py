"""Text that escapes, encodings of values and metadata could hide from redact."""

import json
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


@pytest.fixture
def redact(run):
    Path("rules").write_text("\\bKEY\\d+\npassword=\\S+\n")
    return lambda *arguments, **more: run(
        "redact", "--rules", "rules", "--replacement", "#", *arguments, **more
    )


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (r'{"m":"a\nKEY1","n":"\u00e9"}', r'{"m":"a\n#","n":"\u00e9"}'),
        (r'[INFO] 12:00 {"m":"KEY1\u0032"} KEY3', r'[INFO] 12:00 {"m":"#"} #'),
        (r'{"m":"{\"u\":\"KEY\\u0031\"}"}', r'{"m":"{\"u\":\"#\"}"}'),
        (r'said "a\tKEY1"', r'said "a\t#"'),
        (r'opened "C:\Users\nKEY1"', r'opened "C:\Users\nKEY1"'),
    ],
)
def test_json_in_a_line_of_text(redact, line, expected):
    assert redact(stdin=f"x\n{line}\n") == f"x\n{expected}\n"


def test_a_hit_under_escapes_is_reported_as_its_string(redact):
    redact("--report", "hits.jsonl", stdin='é {"m":"\\nKEY1"}\n')
    hit = json.loads(Path("hits.jsonl").read_text())
    assert (hit["source_line"], hit["start"], hit["end"]) == (1, 7, 15)


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.string_view(), pa.binary()])
def test_json_in_a_string_column(redact, kind):
    pq.write_table(pa.table({"m": pa.array([None, r'["KEY\u0031"]'], kind)}), "in.parquet")
    redact("in.parquet", "-o", "out.parquet")
    assert pq.read_table("out.parquet")["m"].chunk(0) == pa.array([None, '["#"]'], kind)


@pytest.mark.parametrize("body", [r"\n(?:\w+\n)+", r"[a-z\n]+", r"\r\n\w+\r\n"])
def test_crlf_in_a_value(redact, body):
    Path("rules").write_text(f"BEGIN{body}END\n")
    Path("in.jsonl").write_text(json.dumps({"m": "a\r\nBEGIN\r\nkey\r\nEND\r\n"}))
    assert json.loads(redact("in.jsonl")) == {"m": "a\r\n#\r\n"}


@pytest.mark.parametrize("options", [[], ["--column", "s"]])
@pytest.mark.parametrize("ending", ["parquet", "arrow"])
def test_the_values_that_an_enum_lists(redact, options, ending):
    kinds = pl.Series("e", ["é;", "KEY1", "KEY2"], pl.Enum(["KEY2", "é;", "KEY1"]))
    pl.DataFrame(kinds).select(s=pl.struct("e")).write_parquet("in.parquet")
    redact("in.parquet", *options, "-o", f"out.{ending}")
    schema = (pq.read_schema if ending == "parquet" else pa.ipc.open_file)(f"out.{ending}")
    assert b"KEY" not in getattr(schema, "schema", schema).serialize().to_pybytes()
    frame = (pl.read_parquet if ending == "parquet" else pl.read_ipc)(f"out.{ending}")
    assert frame.unnest("s")["e"].to_list() == ["é;", "#", "#"]


def test_a_variant_is_refused_only_where_it_has_a_hit(redact):
    values = "(1::variant), (2::variant), ('a KEY1 b'::variant)"
    duckdb.sql(f"copy (select v from (values {values}) t(v)) to 'in.parquet'")
    assert "VARIANT" in redact("in.parquet", "-o", "out.parquet", status=2)
    Path("rules").write_text("never\n")
    redact("in.parquet", "-o", "out.parquet")
    assert duckdb.sql("from 'out.parquet'").fetchall() == [(1,), (2,), ("a KEY1 b",)]


def test_bytes_of_a_fixed_size(run, redact):
    pq.write_table(pa.table({"b": pa.array([b"KEY1", b"none"], pa.binary(4))}), "in.parquet")
    assert "column 'b'" in redact("in.parquet", "-o", "out.parquet", status=2)
    run("redact", "--rules", "rules", "--replacement", "####", "in.parquet", "-o", "out.parquet")
    assert pq.read_table("out.parquet")["b"].to_pylist() == [b"####", b"none"]


@pytest.mark.parametrize("rows", ["password=a;b\npassword=c;d\n", "a;b\nc;d\npassword=e;f\n"])
def test_a_hit_across_a_delimiter_that_is_in_doubt(redact, rows):
    Path("in.csv").write_text(f"note\n{rows}")
    assert "give --delimiter, or --column" in redact("in.csv", status=2)
    assert redact("in.csv", "--column", "note").endswith("\n#\n")
    Path("in.csv").write_text("A title\nid;note\n1;password=a\n")
    assert redact("in.csv") == "A title\nid;note\n1;#\n"


def test_short_rows_do_not_make_the_header_a_title(redact):
    Path("in.csv").write_text("id,m,x\n1,password=a;b;c\n2,password=d;e;f\n")
    assert redact("in.csv") == "id,m,x\n1,#\n2,#\n"


def test_a_partition_folder_is_redacted_where_its_path_is_shown(redact):
    Path("in/u=KEY%31/n=2").mkdir(parents=True)
    Path("in/u=KEY%31/n=2/p.csv").write_text("m\na\n")
    assert redact("in", "-H", "--report", "hits.csv").splitlines()[1] == "in/u=#/n=2/p.csv,a,#,2"
    assert Path("hits.csv").read_text().splitlines()[1].startswith("in/u=#/n=2/p.csv,")
