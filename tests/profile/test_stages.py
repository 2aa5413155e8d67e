"""`--profile` and `--peak`."""

import csv
from pathlib import Path

import caliperreader
import pytest

TIME = "inclusive#sum#time.duration"
LINES = ["GET /a 200", "POST /b 500", "noise"] * 100


@pytest.mark.parametrize("arguments", [["extract"], ["count"], ["grep"], ["replace", "x"]])
def test_the_reference_reader_opens_the_stages(command, save, arguments):
    pattern = r"(\w+) /[a,=]"
    arguments = [arguments[0], pattern, *arguments[1:], save("log", "\n".join(LINES))]
    assert command(*arguments, "--profile", "run.cali") == command(*arguments)
    records, metadata = caliperreader.read_caliper_contents("run.cali")
    assert (metadata["command"], metadata["pattern"]) == (arguments[0], pattern)
    assert any(len(record["path"]) > 1 for record in records)
    assert all(float(record[TIME]) > 0 for record in records)
    amounts = [(int(record["harrow.rows"]), int(record["harrow.bytes"])) for record in records]
    assert (len(LINES), len("".join(LINES))) in amounts
    ours = {
        tuple(node["path"]): node["metrics"][TIME] for node in command.json("run.cali")["nodes"]
    }
    assert ours == {tuple(record["path"]): float(record[TIME]) for record in records}


@pytest.mark.parametrize(("unit", "scale"), [([], 1e6), (["--mibibytes"], 2**20)])
def test_stages_as_a_share_of_the_peak(command, save, unit, scale):
    command("count", "a", save("log", "\n".join(LINES)), "--profile", "run.cali")
    stream = command("stream", "--csv", "-s", "1000", "-n", "2", "--threads", "1", *unit)
    peak = scale * max(float(row[4]) for row in list(csv.reader(stream.splitlines()))[1:])
    nodes = command.json("run.cali", "--peak", save("stream.csv", stream))["nodes"]
    stages = [node["metrics"] for node in nodes if node["metrics"]["harrow.bytes"]]
    assert stages
    for stage in stages:
        expected = 100 * stage["harrow.bytes"] / stage[TIME] / peak
        assert stage["harrow.peak_share"] == pytest.approx(expected)
    assert "of peak" in command("profile", "run.cali", "--peak", "stream.csv")


def test_errors(command, save):
    log = save("log", "a\n")
    assert "ends in .cali, not 'log'" in command("count", "a", "--profile", log, status=2)
    errors = command("count", "a", log, "-o", "out", "--profile", "no/run.cali", status=2)
    assert "no/run.cali" in errors
    assert [path.name for path in Path().iterdir()] == ["log"]
    assert "log: line 1: no column" in command("profile", log, "--peak", log, status=2)
    save("bad.csv", "function,max_MB_per_sec\nCopy,1\nMul,-1\n")
    assert "line 3: '-1' is not" in command("profile", log, "--peak", "bad.csv", status=2)
    save("bad.csv", "function,max_MB_per_sec\nCopy,1\nTotal,2\n")
    assert "line 3: 'Total' is not" in command("profile", log, "--peak", "bad.csv", status=2)
