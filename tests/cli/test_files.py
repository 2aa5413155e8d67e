import csv
import datetime as dt
import decimal
import gzip
import io
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

AWKWARD = ['say "hi", twice', "tab\there", "two\nlines\r", "", "\x00\x1b\\", "007", "é😀"]


@pytest.mark.parametrize("text", [b"a\nb\n", b"a\nb", b"a\r\nb\r\n", b"\xef\xbb\xbfa\r\nb"])
def test_lines_as_people_save_them(run, text):
    assert run("replace", "^(.)$", r"<\1>", stdin=text) == "<a>\n<b>\n"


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
    run("grep", "", "-o", "out.csv", "--excel", stdin="=1+1\n-5\n@x,y\n")
    assert (Path("out.csv").read_text(), run.errors) == ("line\n'=1+1\n-5\n\"'@x,y\"\n", "")


def test_invalid_bytes_are_never_changed(run):
    text = b"ok\na\xff\xc3\n"
    assert run("replace", "a", "b", stdin=text) == "ok\nb\udcff\udcc3\n"
    assert json.loads(run("grep", "a", "--format", "jsonl", stdin=text)) == {
        "line": "a\udcff\udcc3"
    }
    assert "row 2 of column 'line'" in run("grep", "", "-o", "out.parquet", stdin=text, status=2)
    run("grep", "", "-o", "out.parquet", "--binary", stdin=text)
    assert pq.read_table("out.parquet")["line"].to_pylist() == text.split()


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (gzip.compress(b"a\n", mtime=0), "gzip"),
        ("some text\n".encode("utf-16"), "UTF-16"),
        ("some text\n".encode("utf-16-le"), "UTF-16"),
        ("some text\n".encode("utf-16-be"), "UTF-16"),
        (b"a\rb\r\n", "CR alone"),
        (b"\xff\xff\xff\xff\x70\x00", "IPC stream"),
        (b"PAR1\x15 cut short", "Parquet"),
    ],
    ids=["gzip", "utf-16", "utf-16-le", "utf-16-be", "cr", "stream", "parquet"],
)
def test_files_that_are_not_lines_are_named(run, content, says):
    Path("input").write_bytes(content)
    assert says in run("grep", "a", "input", status=2)


def test_a_damaged_parquet_file_is_an_error(run):
    pq.write_table(pa.table({"text": list(map(str, range(5000)))}), "in.parquet")
    content = Path("in.parquet").read_bytes()
    assert "not a pipe" in run("grep", "1", stdin=content, status=2)
    Path("in.parquet").write_bytes(content[:500] + bytes(9000) + content[9500:])
    assert "in.parquet: " in run("grep", "1", "in.parquet", status=2)


def test_a_late_error_leaves_the_old_output(run):
    Path("out.txt").write_text("old")
    run("grep", "a", "-", "missing", "-o", "out.txt", stdin="a\n", status=2)
    assert {file.name: file.read_text() for file in Path().iterdir()} == {"out.txt": "old"}


def test_a_late_error_leaves_parquet_on_a_pipe_without_its_footer(harrow_program):
    command = [harrow_program, "grep", "a", "-", "missing", "--format", "parquet"]
    done = subprocess.run(command, input=b"a\n", capture_output=True)
    assert done.returncode == 2
    with pytest.raises(pa.ArrowInvalid):
        pq.read_table(pa.BufferReader(done.stdout))


def test_the_input_can_be_the_output(run):
    Path("file.txt").write_text("a\n")
    Path("file.txt").chmod(0o640)
    Path("link.txt").symlink_to("file.txt")
    run("replace", "a", "b", "link.txt", "-o", "link.txt")
    assert (Path("file.txt").read_text(), Path("file.txt").stat().st_mode & 0o777) == ("b\n", 0o640)


@pytest.mark.parametrize("name", ["text", "parquet"])
def test_a_full_disk_is_an_error(run, name):
    assert "No space left" in run(
        "grep", "a", "-o", "/dev/full", "--format", name, stdin="a", status=2
    )


def test_a_signal_leaves_nothing_behind(harrow_program, tmp_path):
    command = [harrow_program, "grep", "a", "-o", tmp_path / "out.txt"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b"a\n")
        while not any(file.stat().st_size for file in tmp_path.iterdir()):
            time.sleep(0.01)
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert list(tmp_path.iterdir()) == []


@pytest.mark.unsanitized
def test_memory_does_not_grow_with_the_file(harrow_program, tmp_path):
    def peak_megabytes(*arguments):
        # The child's own peak: rusage would count this process's memory from before the exec.
        with subprocess.Popen([harrow_program, *arguments], cwd=tmp_path) as process:
            peak = 0
            while process.poll() is None:
                for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                    peak = int(line.split()[1]) if line.startswith("VmHWM") else peak
                time.sleep(0.01)
        assert process.returncode == 0
        return peak / 1024

    with (tmp_path / "in.txt").open("w") as file:
        for _ in range(600):
            file.write(os.urandom(500_000).hex("\n", 50) + "\n")
    assert 0 < peak_megabytes("extract", "(.)(.*)", "in.txt", "-o", "out.parquet") < 300
    assert 0 < peak_megabytes("count", "a", "out.parquet", "--column", "2", "-o", "/dev/null") < 300
    repeated = pa.DictionaryArray.from_arrays([0] * 30_000, ["a" * 20_000])
    pq.write_table(pa.table({"text": repeated}), tmp_path / "small.parquet", store_schema=False)
    assert 0 < peak_megabytes("count", "a", "small.parquet", "-o", "/dev/null") < 300
    for file in tmp_path.iterdir():
        file.unlink()
