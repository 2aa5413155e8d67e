import json
import re
import subprocess
from pathlib import Path

import pytest

LINES = "a=1 b=22\n\né=\n"
PAIR = r"(?P<key>\w)=(\d+)?"


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        (["contains", "B", "-i"], "true\nfalse\nfalse\n"),
        (["match", "b|é"], "false\nfalse\ntrue\n"),
        (["fullmatch", r"\w?=?", "--ascii"], "false\ntrue\nfalse\n"),
        (["count", r"\d", "--threads", "2", "--device", "cpu"], "3\n0\n0\n"),
        (["find", "=$"], "-1\n-1\n1\n"),
        (["findall", r"\d+"], '["1","22"]\n[]\n[]\n'),
        (["extract", PAIR], 'key\na\n""\né\n'),
        (["extract", r"(\w)=(\d)"], "1\t2\na\t1\n\t\n\t\n"),
        (["extract", PAIR, "--groups", "2,key", "-", "--format", "csv"], "2,key\n1,a\n,\n,é\n"),
        (["extract-all", PAIR], '[{"key":"a"},{"key":"b"}]\n[]\n[{"key":"é"}]\n'),
        (["spans", "b"], '[[{"start":4,"end":5}]]\n[]\n[]\n'),
        (["replace", PAIR, r"\2:\g<key>"], "1:a 22:b\n\n:é\n"),
        (["replace", "=", ""], "a1 b22\n\né\n"),
        (["replace", "=", r"\1", "--literal", "--count", "1"], "a\\11 b=22\n\né\\1\n"),
        (["split", "=", "--maxsplit", "1"], '["a","1 b=22"]\n[""]\n["é",""]\n'),
        (["rsplit", "=", "--maxsplit", "1"], '["a=1 b","22"]\n[""]\n["é",""]\n'),
        (["count", "=", "--keep", "--name", "n"], 'line\tn\na=1 b=22\t2\n""\t0\né=\t1\n'),
        (["grep", "="], "a=1 b=22\né=\n"),
        (["grep", "-v", "é"], "a=1 b=22\n\n"),
        (["grep", "-vc", "="], "1\n"),
        (["grep", "-c", ""], "3\n"),
        (["extract", PAIR, "--keep", "--format", "table"], None),
    ],
)
def test_operations(run, arguments, output):
    table = "line      key\n--------  ---\na=1 b=22  a\n          \né=        é\n"
    assert run(*arguments, stdin=LINES) == (output or table)


@pytest.mark.parametrize("text", ["count", "[a,b]", "[[x]]", "{}", "%%", "++", "--", "-i", "a b"])
def test_arguments_stay_text(run, text):
    assert run("replace", "--", re.escape(text), text + text, stdin=text) == text + text
    assert run("replace", "--", "a", text, stdin="a") == text
    if not text.startswith("-"):
        assert run("replace", "a", text, stdin="a") == text


def test_a_file_name_in_brackets_stays_whole(run):
    Path("[a,b]").write_text("x\n")
    assert run("grep", "[x]", "[a,b]") == "x\n"


def test_grep_has_greps_exit_status_and_counts(run):
    Path("one").write_text("a\nb\n")
    Path("two").write_text("b\n")
    assert run("grep", "z", "one", status=1) == ""
    assert run("grep", "-c", "z", "one", status=1) == "0\n"
    assert run("grep", "-c", "a", "one", "two") == "one:1\ntwo:0\n"
    assert run("grep", "b", "one", "-", "two", stdin="bb") == "b\nbb\nb\n"


def test_numbers_are_decimal(run):
    assert run("replace", "a", "", "--count", "010", stdin="a" * 12) == "aa"


def test_explain(run):
    assert re.search(r"operation: extract\n.*in order:\n  steps ", run("explain", "^(a)"), re.S)
    assert "every match" in run("explain", "(a)", "--operation", "extract-all")


def test_explain_counts_the_rows_that_reach_the_backtracker(run, tmp_path):
    log = tmp_path / "log"
    log.write_text("id=11\nnothing\nnone\nno\n")
    assert "backtracker  1 (25.0%)" in run("explain", r"id=(\d)\1", str(log))


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["grep", "a(b"], "expected ')' to close this group at position 1\n  a(b\n   ^"),
        (["replace", "a", r"\1"], "refers to group 1"),
        (["extract", "a"], "no group to extract"),
        (["extract", "(a)", "--groups", "x"], "no group named 'x'"),
        (["grep", "a", "missing.log"], "missing.log: No such file"),
        (["grep", "a", "."], "folder has no file"),
        (["grep", "a", "-o", "missing/out.txt"], "missing/out.txt: No such file"),
        (["grep", "a", "-o", "out.json"], "cannot write a .json file"),
        (["grep", "-c", "a", "-o", "out.parquet"], "plain text"),
        (["grep", "a", "--format", "xml"], "unknown format 'xml'"),
        (["grep", "a", "--device", "cuda"], "not available"),
        (["grep", "a", "--threads", "-1"], "whole number"),
        (["grep", "a", "--column", "x", "--input-format", "text"], "no column 'x'"),
        (["grep", "a", "-o", "out.parquet.gz"], "compressed as a whole"),
        (["grep", "a", "-o", "out.csv.bz2"], "cannot write a .bz2 file"),
        (["grep", "a", "--encoding", "runic"], "unknown encoding 'runic'"),
        (["grep", "a", "--delimiter", ";;"], "one ASCII character"),
        (["grep", "a", "--quote", "''"], "one ASCII character or 'none'"),
        (["extract", "(a)", "--year", "soon"], "from 1 to 9999 or 'recent'"),
        (["grep", "a", "--color", "red"], "auto, always or never"),
        (["extract", "(a)", "--types", "b:int"], "no field 'b'"),
        (["extract", "(a)", "--on-error", "skip"], "stop or null"),
        (["extract", "(a)", "-o", "x", "--unmatched", "./x"], "one place"),
        (["extract", "--grok", "%{NOPE:x}"], "no definition of %{NOPE}"),
        (["grep", "a", "--wat"], "--wat"),
        (["grep"], "pattern is required"),
        (["sort"], "sort"),
        ([], "extract"),
    ],
)
def test_errors_name_their_cause(run, arguments, says):
    assert says in run(*arguments, status=2)
    assert list(Path().iterdir()) == []


def test_each_command_has_an_example(run):
    commands = re.findall(r"^  ([a-z-]+)  ", run("--help").partition("Subcommands")[2], re.M)
    assert len(commands) > 10
    for command in commands:
        assert f"harrow {command} " in run(command, "--help")


def test_a_pipe_is_answered_as_it_comes_and_may_close(harrow_program):
    command = [harrow_program, "count", "a", "--format", "jsonl"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, **pipes) as process:
        process.stdin.write(b"aa\n")
        assert json.loads(process.stdout.readline()) == {"count": 2}
        process.stdout.close()
        process.stdin.write(b"a\n")
        assert process.stderr.read() == b""


def test_an_error_does_not_wait_for_a_quiet_pipe(harrow_program):
    command = [harrow_program, "extract", "(.)", "--types", "1:int", "--threads", "3"]
    with subprocess.Popen(command, bufsize=0, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"a\n")
        assert process.wait() == 2


def test_a_row_past_the_limit_on_steps_is_named_by_its_line(run):
    text = "b\n" * 600_000 + "a" * 40 + "!"
    errors = run("grep", r"^(a+)+\1$", "--max-steps", "1000", stdin=text, status=2)
    assert "line 600001: matching this row is past the limit of 1000 steps" in errors
