import csv
import datetime as dt
import decimal
import io
import json
import subprocess
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

AWKWARD = ['say "hi", twice', "tab\there", "two\nlines\r", "", "\x00\x1b\\", "007", "é😀"]


def test_lines_across_batches(run):
    lines = ["x" * 5_000_000 + "1", *(f"é{i}" for i in range(400_000))]
    Path("in.txt").write_bytes("\r\n".join(lines).encode())
    assert run("replace", "^[xé]+", "", "in.txt").split() == ["1", *map(str, range(400_000))]


def test_empty_input_still_has_its_columns(run):
    assert run("extract", "(?P<a>.)(?P<b>.)", "--format", "csv") == "a,b\n"
    run("extract", "(?P<a>.)", "-o", "out.parquet")
    assert pq.read_table("out.parquet").equals(pa.table({"a": pa.array([], pa.string())}))


@pytest.mark.parametrize("ending", ["parquet", "arrow"])
def test_other_columns_pass_through(run, ending):
    table = pa.table({"id": [1, None], "text": ["k=v", "-"], "tags": [["x"], None]})
    pq.write_table(table, "in.parquet", row_group_size=1)
    run("extract", r"(?P<key>\w)=(?P<value>\w)", "in.parquet", "in.parquet", "-o", f"out.{ending}")
    result = pq.read_table("out.parquet") if ending == "parquet" else pa.ipc.open_file("out.arrow")
    rows = (result if ending == "parquet" else result.read_all()).to_pylist()
    assert rows == 2 * [
        {"id": 1, "key": "k", "value": "v", "tags": ["x"]},
        {"id": None, "key": None, "value": None, "tags": None},
    ]
    assert run("grep", "-c", "k", f"out.{ending}", "--column", "key") == "2\n"


@pytest.mark.parametrize(
    "kind", [pa.large_string(), pa.string_view(), pa.dictionary(pa.int32(), pa.string())], ids=str
)
def test_grep_on_each_kind_of_text_keeps_nulls_with_v(run, kind):
    pq.write_table(
        pa.table({"n": [1, 2, 3], "text": pa.array(["a", None, "b"], kind)}), "in.parquet"
    )
    assert run("grep", "-v", "a", "in.parquet", "--format", "csv") == "n,text\n2,\n3,b\n"


def test_views_and_dictionaries_at_any_depth(run):
    def table(word):
        views = pa.array([word], pa.string_view())
        columns = {"text": ["a"], "list": pa.ListArray.from_arrays([0, 1], views)}
        return pa.table(columns | {"coded": pa.DictionaryArray.from_arrays([0], views)})

    for word in "xy":
        with pa.ipc.new_file(f"{word}.arrow", table(word).schema) as file:
            file.write(table(word))
    rows = [{"text": "a", "list": [word], "coded": word} for word in "xy"]
    command = ["grep", "a", "x.arrow", "y.arrow", "--column", "text"]
    assert list(map(json.loads, run(*command, "--format", "jsonl").splitlines())) == rows
    run(*command, "-o", "out.arrow")
    assert pa.ipc.open_file("out.arrow").read_all().to_pylist() == rows


def test_binary_keeps_carriage_returns_and_the_mark(run):
    assert run("replace", "a", "b", "--binary", stdin="\ufeffa\r\n") == "\ufeffb\r\n"


@pytest.mark.parametrize(
    ("redirected", "status", "content"),
    [(">> log", 2, "old\n"), ("-o /dev/stderr 2>> other", 0, "old\na\n")],
)
def test_files_that_the_shell_opened(harrow_program, tmp_path, redirected, status, content):
    (tmp_path / "log").write_text("a\n")
    (tmp_path / "other").write_text("old\n")
    done = subprocess.run(f"'{harrow_program}' grep a log {redirected}", shell=True, cwd=tmp_path)
    assert (done.returncode, (tmp_path / "log").read_text()) == (status, "a\n")
    assert (tmp_path / "other").read_text() == content


def test_choosing_the_column(run):
    pq.write_table(pa.table({"a": ["x"], "b": ["y"], "count": [1]}), "in.parquet")
    assert "--column NAME: its text columns are a, b" in run("grep", "x", "in.parquet", status=2)
    assert "holds int64" in run("grep", "x", "in.parquet", "--column", "count", status=2)
    assert "--name" in run("count", "x", "in.parquet", "--column", "a", status=2)
    assert run("replace", "y", "z", "in.parquet", "--column", "b") == "a\tb\tcount\nx\tz\t1\n"


def test_files_must_have_the_same_columns(run):
    pq.write_table(pa.table({"other": ["a"]}), "in.parquet")
    assert "columns differ" in run("grep", "a", "-", "in.parquet", stdin="a", status=2)


@pytest.mark.parametrize(("name", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_delimited_text_reads_back(run, name, delimiter):
    pq.write_table(pa.table({'odd, "name"': [*AWKWARD[:4], *AWKWARD[5:]]}), "in.parquet")
    text = run("grep", "", "in.parquet", "--format", name)
    rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
    assert rows == [[cell] for cell in ['odd, "name"', *AWKWARD[:4], *AWKWARD[5:]]]


def test_json_lines_read_back(run):
    pq.write_table(pa.table({"text": AWKWARD}), "in.parquet")
    lines = run("grep", "", "in.parquet", "--format", "jsonl").split("\n")[:-1]
    assert [json.loads(line)["text"] for line in lines] == AWKWARD


def test_other_types_as_json(run):
    row = {"text": "a", "flag": True, "ratio": 0.1, "odd": float("nan"), "none": None}
    row |= {"price": decimal.Decimal("1.50"), "day": dt.date(2026, 3, 2), "deep": {"x": [1, None]}}
    pq.write_table(pa.Table.from_pylist([row]), "in.parquet")
    assert run("grep", "a", "in.parquet", "--format", "jsonl") == (
        '{"text":"a","flag":true,"ratio":0.1,"odd":"nan","none":null,'
        '"price":1.50,"day":"2026-03-02","deep":{"x":[1,null]}}\n'
    )


def test_formulas_are_guarded_or_warned_of(run):
    run("grep", "", "-o", "out.csv", stdin="=1+1\n-5\n-\n@x,y\n")
    assert "2 cell(s)" in run.errors
    assert Path("out.csv").read_text() == 'line\n=1+1\n-5\n-\n"@x,y"\n'
    run("grep", "", "--output", "out.csv", "--excel", stdin="=1+1\n-5\n@x,y\n")
    assert (Path("out.csv").read_text(), run.errors) == ("line\n'=1+1\n-5\n\"'@x,y\"\n", "")


def test_invalid_bytes_are_never_changed(run):
    text = b"ok\na\xff\xc3\n"
    assert run("replace", "a", "b", stdin=text) == "ok\nb\udcff\udcc3\n"
    assert json.loads(run("grep", "a", "--format", "jsonl", stdin=text)) == {
        "line": "a\udcff\udcc3"
    }
    assert "row 2 of column 'line'" in run("grep", "", "-o", "out.parquet", stdin=text, status=2)
    run("grep", "", "--output", "out.parquet", "--binary", stdin=text)
    assert pq.read_table("out.parquet")["line"].to_pylist() == text.split()


def test_a_damaged_parquet_file_is_an_error(run):
    pq.write_table(pa.table({"text": list(map(str, range(5000)))}), "in.parquet")
    content = Path("in.parquet").read_bytes()
    Path("in.parquet").write_bytes(content[:500] + bytes(9000) + content[9500:])
    assert "in.parquet: " in run("grep", "1", "in.parquet", status=2)
