"""--column, nested and repeated."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROWS = [
    {"id": 1, "log": {"message": 'café "a1"', "level": "w"}, "user": "u7"},
    {"id": 2, "log": {"message": None, "level": "i"}, "user": "x"},
    {"id": 3, "log": None, "user": "u8"},
    {"id": 4, "log": {"message": "b22", "level": "a1"}, "user": None},
]


@pytest.fixture(params=["jsonl", "parquet"])
def table(request, run):
    name = f"table.{request.param}"
    if request.param == "parquet":
        pq.write_table(pa.Table.from_pylist(ROWS), name)
    else:
        Path(name).write_text("".join(json.dumps(row) + "\n" for row in ROWS))
    return name


def read(name):
    if name.endswith("parquet"):
        return pq.read_table(name).to_pylist()
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def test_a_nested_field_is_rewritten_in_place(run, table):
    run("replace", r'é "a\d|\d', "#", table, "--column", "log.message", "-o", "new." + table)
    first, *middle, last = read("new." + table)
    assert first["log"] == {"message": 'caf#"', "level": "w"}
    assert middle == ROWS[1:3]
    assert last["log"] == {"message": "b##", "level": "a1"}


def test_all_else_keeps_its_spelling(run):
    line = '{"log": { "n":1.50, "message" : "a1", "b":"\\u00e9" } }\n'
    output = run("replace", "1", "2", "--column", "log.message", stdin=line)
    assert output == line.replace("a1", "a2")


def test_grep_takes_a_match_in_any_column(run, table):
    columns = ["--column", "log.message", "--column", "user"]
    run("grep", "22|u8", table, *columns, "-o", "new." + table)
    assert read("new." + table) == ROWS[2:]
    assert run("grep", "-vc", "22|u8", table, *columns) == "2\n"


def test_each_column_has_its_result(run, table):
    columns = ["--column", "log.message", "--column", "user"]
    run("extract", r"(?P<n>\d+)", table, *columns, "--types", "n:int", "-o", "new.parquet")
    result = pq.read_table("new.parquet")
    assert result["log.message_n"].to_pylist() == [1, None, None, 22]
    assert result["user_n"].to_pylist() == [7, None, 8, None]


def test_redact_leaves_the_other_fields(run, table):
    Path("rules").write_text("a1\nu7\n")
    columns = ["--column", "log.level", "--column", "user"]
    run("redact", "--rules", "rules", table, *columns, "-o", "new." + table)
    first, *_, last = read("new." + table)
    assert (first["log"], first["user"]) == (ROWS[0]["log"], "[REDACTED]")
    assert last["log"] == {"message": "b22", "level": "[REDACTED]"}


def test_a_field_that_is_not_there_is_an_error(run, table):
    assert "log.mesage" in run("grep", "-c", "a", table, "--column", "log.mesage", status=2)


def test_a_column_of_that_very_name_comes_first(run):
    line = '{"a.b":"x","a":{"b":"y"}}\n'
    assert run("replace", "[xy]", "z", "--column", "a.b", stdin=line) == line.replace("x", "z")


def test_columns_that_overlap_are_refused(run, table):
    arguments = ["replace", "a", "aa", table, "--column", "user", "--column", "user"]
    assert "overlap" in run(*arguments, status=2)


def test_a_count_reads_only_its_column(run):
    pq.write_table(pa.table({"a": ["x"] * 99, "b": ["y"] * 99}), "t.parquet", compression="none")
    other = pq.read_metadata("t.parquet").row_group(0).column(1)
    content = bytearray(Path("t.parquet").read_bytes())
    start = other.dictionary_page_offset
    content[start : start + other.total_compressed_size] = b"\xff" * other.total_compressed_size
    Path("t.parquet").write_bytes(content)
    assert run("grep", "-c", "x", "t.parquet", "--column", "a") == "99\n"
    assert "t.parquet" in run("grep", "x", "t.parquet", "--column", "a", status=2)
