import os
import pty
import re
import subprocess

import pytest


@pytest.fixture
def on_terminal(harrow_program):
    def on_terminal(*arguments, stdin=b"", **environment):
        ours, terminal = pty.openpty()
        environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | environment
        command = [harrow_program, *arguments]
        subprocess.run(
            command, input=stdin, stdout=terminal, stderr=terminal, env=environment, check=True
        )
        os.write(terminal, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += os.read(ours, 999)
        os.close(ours)
        os.close(terminal)
        return shown[:-1].decode().replace("\r\n", "\n")

    return on_terminal


def test_a_table_is_aligned_and_cannot_steer_the_terminal(on_terminal):
    shown = on_terminal(
        "extract", "(.*) (.+)", "--types", "2:int", stdin="\x1b[2J 5\n麦 100".encode()
    )
    assert shown == "1          2\n-------  ---\n\\x1b[2J    5\n麦       100\n"


def test_json_that_passes_through_cannot_steer_it_either(on_terminal):
    shown = on_terminal(
        "grep", "a", "--column", "k", "--format", "jsonl", stdin='{"k":"a","v":["\x9b"]}'.encode()
    )
    assert shown == '{"k":"a","v":["\\u009b"]}\n'


def test_grep_colours_its_matches(on_terminal, run):
    coloured = "é\x1b[1;31m12\x1b[m\\x07\x1b[1;31m3\x1b[m\n"
    line = "é12\a3".encode()
    assert on_terminal("grep", r"\d*", stdin=line) == coloured
    assert on_terminal("grep", r"\d*", stdin=line, NO_COLOR="1") == "é12\\x073\n"
    assert on_terminal("grep", "a", "--column", "k", "-n", stdin=b"k,v\nba,a\n") == (
        "source_line  k   v\n-----------  --  -\n          2  b\x1b[1;31ma\x1b[m  a\n"
    )
    assert run("grep", "a", "--color", "always", stdin="ba") == "b\x1b[1;31ma\x1b[m\n"


def test_progress_shows_rate_and_time_left_and_then_goes(on_terminal, tmp_path):
    (tmp_path / "log").write_text("a line\n" * 600_000)
    shown = on_terminal(
        "grep", "a", tmp_path / "log", "-o", tmp_path / "out", "--progress", "always"
    )
    assert re.match(r"\[#+ +\] +\d\d%  \d+ krows  [\d.]+ [kMG]?B/s  \d+:\d\d left", shown)
    assert shown.endswith("\r\x1b[K")
    piped = on_terminal("grep", "-c", "a", "--progress", "always", stdin=b"a\n")
    assert re.fullmatch(r"1 rows  [\d.]+ [kM]?rows/s\r\x1b\[K1\n", piped)
