"""--record-start."""

import json
import random
from pathlib import Path

import pytest

START = ("--record-start", r"\d+ ")
LOG = "banner\n1 ERROR boom\n\tat A\n\n\tat B\n2 INFO ok\n3 ERROR last\n\tat C\n"


def rows(output):
    return [tuple(json.loads(line).values()) for line in output.splitlines()]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_record_has_the_number_of_its_first_line(run, ending):
    output = run("grep", "", *START, "-n", "--format", "jsonl", stdin=LOG.replace("\n", ending))
    assert rows(output) == [
        (1, "banner"),
        (2, "1 ERROR boom\n\tat A\n\n\tat B"),
        (6, "2 INFO ok"),
        (7, "3 ERROR last\n\tat C"),
    ]


@pytest.mark.parametrize("text", [LOG, LOG.replace("\n", "\r\n"), "1 a\r\nb\n2 c\nd\r\ne"])
def test_records_are_written_back_as_they_were(run, text):
    assert run("replace", "absent", "", *START, stdin=text) == text
    assert run("replace", "[Aa]$", "z", *START, "--multiline", stdin=text) == (
        text.replace("at A", "at z").replace("1 a", "1 z")
    )


def test_grep_keeps_whole_records(run):
    assert run("grep", "at B", *START, stdin=LOG) == "1 ERROR boom\n\tat A\n\n\tat B\n"
    assert run("grep", "-c", "at", *START, stdin=LOG) == "2\n"


@pytest.mark.parametrize("through", ["file", "pipe"])
def test_records_that_cross_batches(run, through):
    rng = random.Random(2)
    lengths = [rng.choice([0, 0, 3, 40]) for _ in range(20_000)]
    lengths[7_000] = 300_000
    text = "".join(f"{i} head\n" + " at some.Frame\n" * n for i, n in enumerate(lengths))
    Path("log").write_text(text)
    arguments = ["count", " at ", *START, "log" if through == "file" else "-"]
    assert list(map(int, run(*arguments, stdin=text).split())) == lengths


def test_a_record_ends_with_its_file(run):
    Path("a").write_text("1 a\n")
    Path("b").write_text(" rest\n2 b\n")
    output = run("grep", "", *START, "-H", "a", "b", "--format", "jsonl")
    assert rows(output) == [("a", "1 a"), ("b", " rest"), ("b", "2 b")]


@pytest.mark.parametrize("after", ["", "3 c\n"])
def test_a_record_past_the_limit_names_its_line(run, after):
    text = "1 a\n2 b\n" + "more\n" * 100 + after
    says = run("count", "a", *START, "--max-record-bytes", "200", stdin=text, status=2)
    assert "line 2: a record starts here and is past 200 bytes" in says


def test_a_start_that_never_matches_cannot_fill_the_memory(run):
    Path("log").write_text(("x" * 99 + "\n") * 700_000)
    assert "--record-start" in run("count", "a", *START, "log", "-o", "out", status=2)
    assert not Path("out").exists()


def test_grok_data_crosses_line_ends(run):
    pattern = "%{INT:n:int} %{WORD:level} %{GREEDYDATA:text}"
    arguments = ["--grok", "--record-start", "%{INT} ", "--format", "jsonl"]
    output = run("extract", pattern, *arguments, "--unmatched", "rest.log", stdin=LOG)
    assert rows(output)[2] == (3, "ERROR", "last\n\tat C")
    assert Path("rest.log").read_text() == "banner\n"


def test_tables_have_no_records(run):
    Path("t.csv").write_text("a\n1 x\n")
    assert "--record-start" in run("count", "x", *START, "t.csv", status=2)
