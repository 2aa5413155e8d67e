"""No output destroys an input, and a file that is replaced keeps its place and its owner."""

import gzip
import os
import subprocess
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

FILES = {
    "a.log": "user ann\n",
    "b.log": "none\n",
    "d/a.log": "user\n",
    "d/b": "x\n",
    "rules": "x\n",
}
REDACT = ["redact", "--rules", "rules"]


def contents():
    return {str(path): path.read_text() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def _files(run):
    Path("d").mkdir()
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(
    "arguments",
    [
        ["user", "-o", "a.log", "b.log"],
        ["user", "b.log", "-o", "a.log", "d/b"],
        ["user", "-io", "a.log"],
        ["-o", "user", "a.log"],
        ["-oE", "user", "a.log"],
        ["-o", "user"],
    ],
    ids=" ".join,
)
def test_greps_own_o(run, arguments):
    errors = run("grep", *arguments, stdin="user", status=2)
    assert "--output" in errors
    assert "--only-matching" in errors
    assert contents() == FILES


@pytest.mark.parametrize(
    "arguments",
    [["user", "a.log", "-o", "b.log"], ["--output", "b.log", "user"], ["user", "-", "-o", "b.log"]],
    ids=" ".join,
)
def test_an_output_that_is_plainly_meant(run, arguments):
    run("grep", *arguments, stdin="user ann\n")
    assert contents() == FILES | {"b.log": "user ann\n"}


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["replace", "a", "b", "d", "-o", "d/a.log"], "one of the input folder's files"),
        (["replace", "a", "b", ".", "-o", "link"], "one of the input folder's files"),
        ([*REDACT, "d", "--report", "d/b"], "one of the input folder's files"),
        ([*REDACT, "a.log", "--report", "./a.log"], "--report cannot replace it"),
        ([*REDACT, "a.log", "--report", "link"], "--report cannot replace it"),
        ([*REDACT, "a.log", "-o", "rules"], "--output cannot replace it"),
        ([*REDACT, "a.log", "-o", "new", "--report", "dangling"], "one place"),
        ([*REDACT, "b.log", "-o", "a.log", "--report", "link"], "one place"),
        ([*REDACT, "b.log", "--report", "/dev/stdout"], "one place"),
        (["extract", "(x)", "a.log", "--unmatched", "a.log"], "--unmatched cannot replace it"),
        (["grep", "x", "a.log", "-o", "p.cali", "--profile", "p.cali"], "one place"),
        (["profile", "a.log", "-o", "link"], "--output cannot replace it"),
        (["profile", "d", "-o", "d/run.cali"], "writes no Caliper profile"),
    ],
)
def test_outputs_that_would_destroy_something(run, arguments, says):
    Path("link").symlink_to("a.log")
    Path("dangling").symlink_to("new")
    assert says in run(*arguments, status=2)
    assert contents() == FILES | {"link": FILES["a.log"]}


def test_a_report_that_the_shell_opened_as_the_input(harrow_program):
    with Path("a.log").open() as log:
        done = subprocess.run([harrow_program, *REDACT, "--report", "a.log"], stdin=log)
    assert (done.returncode, contents()) == (2, FILES)


def test_links_are_followed_even_to_nothing(run):
    Path("d/link").symlink_to("../next")
    Path("next").symlink_to("d/new")
    run("replace", "a", "b", "-o", "d/link", stdin="a\n")
    assert Path("d/link").is_symlink()
    assert Path("next").is_symlink()
    assert Path("d/new").read_text() == "b\n"


@pytest.mark.skipif(os.geteuid() != 0, reason="gives a file to another user")
@pytest.mark.parametrize("before", [[], ["setpriv", "--bounding-set=-chown"]], ids=["root", "user"])
def test_a_replaced_file_keeps_its_owner(harrow_program, before):
    os.chown("a.log", 1234, 5678)
    Path("a.log").chmod(0o660)
    subprocess.run(
        [*before, harrow_program, "replace", "user ", "", "a.log", "-o", "a.log"], check=True
    )
    status = Path("a.log").stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (1234, 5678, 0o660)
    assert contents() == FILES | {"a.log": "ann\n"}


def test_a_replaced_file_keeps_its_attributes(run):
    try:
        os.setxattr("a.log", "user.origin", b"farm")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    run("replace", "a", "b", "a.log", "-o", "a.log")
    assert os.getxattr("a.log", "user.origin") == b"farm"


@pytest.mark.parametrize("name", ["000000_0", "x.parquet.gzip", "x.csv"])
def test_parquet_that_is_edited_in_place_stays_parquet(run, name):
    pq.write_table(pa.table({"m": ["ax"]}), name)
    run("replace", "x", "y", name, "-o", name)
    assert pq.read_table(name)["m"].to_pylist() == ["ay"]


def test_a_log_that_is_edited_in_place_stays_compressed(run):
    Path("z.log").write_bytes(gzip.compress(b"ax\n"))
    run("replace", "x", "y", "z.log", "-o", "z.log")
    assert "a count cannot replace it" in run("grep", "-c", "a", "z.log", "-o", "z.log", status=2)
    assert gzip.decompress(Path("z.log").read_bytes()) == b"ay\n"
