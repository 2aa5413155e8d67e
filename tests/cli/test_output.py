"""Output appears whole or not at all, in order, and in bounded memory."""

import gzip
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

NUMBERS = "".join(f"{i}\n" for i in range(600_000))


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


@pytest.mark.parametrize("threads", ["1", "5", "30"])
def test_order_is_kept(run, threads):
    assert run("replace", "x", "", "--threads", threads, stdin=NUMBERS) == NUMBERS


@pytest.mark.parametrize("text", [NUMBERS, ""], ids=["many batches", "empty"])
def test_compressed_output(run, text):
    run("replace", "x", "", "-o", "out.txt.gz", stdin=text)
    assert gzip.decompress(Path("out.txt.gz").read_bytes()).decode() == text
    assert Path("out.txt.gz").stat().st_size > 0
    run("replace", "x", "", "-o", "out.csv.zst", stdin=text)
    assert pa.input_stream("out.csv.zst", compression="zstd").read().decode() == "line\n" + text


def test_the_earliest_bad_row_is_named_and_the_old_files_stay(run):
    before = {"log": NUMBERS + "x\n" + NUMBERS + "y\n", "rest": "old"}
    for name, text in before.items():
        Path(name).write_text(text)
    command = ["extract", "(?P<n>.+)", "log", "--types", "n:int", "--threads", "8"]
    errors = run(*command, "-o", "log", "--unmatched", "rest", status=2)
    assert "log, line 600001: cannot read 'x' in 'n' as int (--on-error null" in errors
    assert contents(Path()) == before


def test_a_late_error_leaves_parquet_on_a_pipe_without_its_footer(harrow_program):
    command = [harrow_program, "extract", "(.+)", "--types", "1:int", "--format", "parquet"]
    done = subprocess.run(command, input=(NUMBERS + "x").encode(), capture_output=True)
    assert (done.returncode, done.stdout[:4]) == (2, b"PAR1")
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


@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_a_disk_that_fills_midway_leaves_the_old_output(harrow_program, tmp_path, name):
    (tmp_path / name).write_text("old")
    done = subprocess.run(
        [harrow_program, "grep", "", "--output", tmp_path / name],
        input=NUMBERS.encode(),
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert (done.returncode, b"File too large" in done.stderr) == (2, True)
    assert contents(tmp_path) == {name: "old"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_nothing_behind(harrow_program, tmp_path, number):
    (tmp_path / "out.txt").write_text("old")
    with subprocess.Popen(
        [harrow_program, "extract", "(a)", "-o", "out.txt", "--unmatched", "rest.txt"],
        stdin=subprocess.PIPE,
        bufsize=0,
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        process.stdin.write(b"a\nb\n")
        while "b\n" not in contents(tmp_path).values():
            time.sleep(0.01)
        process.send_signal(number)
        assert process.wait() == -number
    assert contents(tmp_path) == {"out.txt": "old"}


@pytest.mark.unsanitized
def test_memory_does_not_grow_with_the_file(harrow_program, tmp_path):
    def peak_megabytes(*arguments):
        # The child's own peak: rusage would count this process's memory from before the exec.
        command = [harrow_program, *arguments, "--threads", "64"]
        with subprocess.Popen(command, cwd=tmp_path) as process:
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
    assert 0 < peak_megabytes("extract", "(.)(.*)", "in.txt", "-o", "out.parquet") < 400
    assert 0 < peak_megabytes("count", "a", "out.parquet", "--column", "2", "-o", "/dev/null") < 400
    assert 0 < peak_megabytes("grep", "", "in.txt", "--no-header", "-o", "out.jsonl") < 400
    assert 0 < peak_megabytes("count", "a", "out.jsonl", "-o", "/dev/null") < 400
    repeated = pa.DictionaryArray.from_arrays([0] * 30_000, ["a" * 20_000])
    pq.write_table(pa.table({"text": repeated}), tmp_path / "small.parquet", store_schema=False)
    assert 0 < peak_megabytes("count", "a", "small.parquet", "-o", "/dev/null") < 400
    for file in tmp_path.iterdir():
        file.unlink()
