"""The jobs in examples/, and the shell sessions in the manual."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def shell(harrow_program, tmp_path):
    """Runs a command beside a copy of examples/, and returns all that it prints."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | {"PATH": f"{harrow_program.parent}:{os.environ['PATH']}"}

    def shell(command):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=tmp_path,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        return done.stdout if done.returncode == 0 else f"{done.stdout}[exit {done.returncode}]\n"

    return shell


@pytest.mark.parametrize(
    "page", ["README.md", "docs/command-line.md", "docs/grok.md", "docs/redaction.md"]
)
def test_shell_sessions(shell, page):
    sessions = "".join(re.findall(r"```console\n(.*?)```", (ROOT / page).read_text(), re.S))
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", sessions, re.M)
    assert steps
    for command, shown in steps:
        assert re.sub(r" +$", "", shell(command), flags=re.M) == shown, command


def test_logs_to_typed_parquet(shell, tmp_path):
    assert shell("examples/parse_access_log.sh").endswith("for the catalog: 3\n")
    table = pq.read_table(tmp_path / "access.parquet")
    assert table["timestamp"].type == pa.timestamp("us", "UTC")
    assert table["response"].to_pylist()[-2:] == [502, 303]


def test_stack_traces_to_typed_parquet(shell, tmp_path):
    assert shell("examples/parse_java_log.sh").endswith("the gateway: 1\n")
    _, before, error, _ = pq.read_table(tmp_path / "service.parquet").to_pylist()
    assert (error["time"] - before["time"]).total_seconds() == 4.407
    assert (error["source_line"], error["exception"]) == (3, "java.net.SocketTimeoutException")
    assert error["trace"].endswith("(Wire.java:17)\n\t... 2 more")
    assert before["trace"] is None


def test_user_agents(shell):
    rows = [tuple(line.split()) for line in shell("examples/classify_agents.sh").splitlines()]
    assert rows[0] == ("clientip", "family", "version")
    assert {("192.0.2.14", "Firefox", "135"), ("198.51.100.203", "robot", "2")} < set(rows)
    assert {len(row) for row in rows} == {3}


def test_redaction(shell):
    report, clean = shell("examples/redact_tickets.sh").split("\n\n")
    assert report.splitlines()[-1] == "examples/tickets.csv\t4\tpassword\t26\t34"
    assert clean.splitlines()[1:4] == [
        '007,2026-03-02,"Order late, write to <email> please"',
        "008,2026-03-02,Paid with ****1111 from 203.x.x.x",
        "009,2026-03-03,Login fails with password=[REDACTED]",
    ]


def test_tokenizer_splitting(shell, tmp_path):
    (tmp_path / "text").write_text("We'll sow  sow 20261 épis!\n")
    lines = shell(f"'{sys.executable}' examples/split_tokens.py text").splitlines()
    assert dict(reversed(line.split(maxsplit=1)) for line in lines) == {
        repr(piece): "2" if piece in (" sow", " ") else "1"
        for piece in ["We", "'ll", " sow", " ", "202", "61", " épis", "!", "\n"]
    }
