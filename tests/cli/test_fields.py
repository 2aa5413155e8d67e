"""Typed fields, grok, and rows without a match."""

import datetime as dt
from pathlib import Path

import pyarrow.parquet as pq
import pytest

LOG = "02/Mar/2026:08:01:07 +0100 200\nnoise\n02/Mar/2026:08:01:09 +0000 -\n"
EXTRACT = [
    "extract",
    r"(?P<time>\S+ \S+) (?P<status>\S+)",
    "--types",
    "status:int,time:timestamp[%d/%b/%Y:%H:%M:%S %z]",
]


def test_values_that_do_not_convert_are_null_on_request_and_counted(run):
    run(*EXTRACT, "--on-error", "null", "-o", "out.parquet", stdin=LOG)
    times = [
        dt.datetime(2026, 3, 2, *time, tzinfo=dt.timezone.utc) for time in [(7, 1, 7), (8, 1, 9)]
    ]
    assert pq.read_table("out.parquet").to_pydict() == {
        "time": [times[0], None, times[1]],
        "status": [200, None, None],
    }
    assert "1 of 3 rows did not match, the first at standard input, line 2" in run.errors
    assert "1 value(s) did not convert" in run.errors


def test_a_table_names_the_row_that_does_not_convert(run):
    run("grep", "", "-o", "in.parquet", stdin=LOG)
    assert "in.parquet, row 3: cannot read '-' in 'status'" in run(*EXTRACT, "in.parquet", status=2)


def test_typed_values_as_text(run):
    types = [
        "--types",
        "1:timestamptz,2:timestamp",
        "--types",
        "3:date,4:bool",
        "--format",
        "jsonl",
    ]
    line = "2026-03-02T08:00+01:00 2026-03-02T08:00:00.25 20260302 yes"
    assert run("extract", r"(\S+) (\S+) (\S+) (\S+)", *types, stdin=line) == (
        '{"1":"2026-03-02 07:00:00Z","2":"2026-03-02 08:00:00.250000","3":"2026-03-02","4":true}\n'
    )


def test_unmatched_rows_move_to_a_file_of_their_own(run):
    output = run(*EXTRACT, "--on-error", "null", "--unmatched", "rest.log", "-q", stdin=LOG)
    assert output == "time\tstatus\n2026-03-02 07:01:07Z\t200\n2026-03-02 08:01:09Z\t\n"
    assert (Path("rest.log").read_text(), run.errors) == ("noise\n", "")

    Path("in.csv").write_text("id,note\n01,a\n02,7\n03,\n")
    output = run("extract", r"(?P<n>\d)", "in.csv", "--column", "note", "-n", "--unmatched", "rest")
    assert output == "source_line,id,n\n3,02,7\n"
    assert Path("rest").read_text() == "source_line,id,note\n2,01,a\n4,03,\n"
    assert "2 of 3 rows did not match, the first at in.csv, line 2; they are in rest" in run.errors


def test_grok_with_definitions_from_a_folder(run):
    Path("patterns").mkdir()
    Path("patterns/seeds").write_text("# Lots\r\nLOT L%{INT:lot:int}\r\n", encoding="utf-16")
    pattern = "%{IPORHOST:client} %{LOT} %{NUMBER:bytes:int}"
    command = ["--grok", pattern, "--definitions", "patterns", "-", "--format", "jsonl"]
    line = "::1 L07 12"
    assert run("extract", *command, stdin=line) == '{"client":"::1","lot":7,"bytes":12}\n'
    narrowed = run("extract", *command, "--groups", "lot", "--types", "lot:string", stdin=line)
    assert narrowed == '{"lot":"07"}\n'
    assert run("replace", "--grok", "%{IP}", "<ip>", stdin=line) == "<ip> L07 12"


@pytest.mark.parametrize("command", [["extract", "(?P<t>.*)"], ["classify", "--rules", "rules"]])
def test_a_day_needs_a_year(run, command):
    Path("rules").write_text("(?P<t>.+)")
    command = [*command, "--types", "t:date[%b %d]", "--format", "csv"]
    assert "--year recent" in run(*command, stdin="Mar  2\n", status=2)
    assert run(*command, "--year", "2024", stdin="Feb 29\n").endswith("2024-02-29\n")
