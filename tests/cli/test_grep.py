"""grep's options, beside GNU grep."""

import random
import subprocess
from pathlib import Path

import pytest

TEXT = """error: disk full
ok
errors were 2
ok
ok
ok
terror_1 a.c
error
abc -x- error error

aéa error,aéa
ok"""


def gnu_grep(*arguments):
    done = subprocess.run(
        ["grep", "-P", *arguments], capture_output=True, env={"LC_ALL": "C.UTF-8"}, text=True
    )
    return done.stdout, done.returncode


def check(run, *arguments):
    output, status = gnu_grep(*arguments)
    assert run("grep", *arguments, status=status) == output


@pytest.mark.parametrize(
    "pattern", ["error", "^ok", "e[a-z]+", "-x-", "nothing", "", "o*", r"\d|c"]
)
@pytest.mark.parametrize(
    "options",
    [
        *["-w", "-x", "-wv", "-xv", "-wc", "-l", "-L", "-lv", "-m0", "-m2", "-m2 -v", "-m2 -c"],
        *["-A1", "-B2", "-C1", "-C0", "-A1 -v", "-m1 -A3", "-A2 -B1 -w", "-C1 -c"],
        *["--only-matching", "--only-matching -w", "--only-matching -m1", "--only-matching -c"],
    ],
)
def test_as_gnu_grep(run, options, pattern):
    Path("log").write_text(TEXT)
    check(run, *options.split(), "--", pattern, "log")


@pytest.mark.parametrize("options", ["-F", "-Fw", "-Fx", "-Fi", "-Fv", "-F --only-matching"])
@pytest.mark.parametrize(
    "patterns", [["-e", "a.c"], ["-e", "err", "-e", "error"], ["-f", "list"], ["-f", "empty"]]
)
def test_fixed_strings_as_gnu_grep(run, options, patterns):
    Path("log").write_text(TEXT)
    Path("list").write_text("a.c\nOK\nerror\n")
    Path("empty").write_text("")
    arguments = [*options.split(), *patterns, "log"]
    done = subprocess.run(["grep", *arguments], capture_output=True, text=True)
    assert run("grep", *arguments, status=done.returncode) == done.stdout


def test_each_pattern_keeps_its_own_groups_and_flags(run):
    text = "aa\nbb\nC\nab\nAA\n"
    patterns = ["-e", r"(a)\1", "-e", r"(b)\1", "-e", "(?i)c"]
    assert run("grep", *patterns, stdin=text) == "aa\nbb\nC\n"


@pytest.mark.parametrize("dialect", ["python", "re2", "rust", "java"])
def test_whole_words_and_rows_in_each_dialect(run, dialect):
    text = "a b\nab\nb\nc\n"
    words = ["grep", "-w", "a|c", "--dialect", dialect]
    if dialect == "re2":
        assert r"write \b" in run(*words, stdin=text, status=2)
    else:
        assert run(*words, stdin=text) == "a b\nc\n"
    assert run("grep", "-x", "a|ab", "--dialect", dialect, stdin=text) == "ab\n"


def test_files_are_listed_and_limited_one_by_one(run):
    Path("logs/deep").mkdir(parents=True)
    for name, text in {"a.log": "x\nx\n", "b.csv": "y\n", "deep/c": "y\nx\nx\n", "d": ""}.items():
        Path("logs", name).write_text(text)
    assert run("grep", "-rl", "x", "logs") == "logs/a.log\nlogs/deep/c\n"
    assert run("grep", "-rL", "x", "logs") == "logs/b.csv\nlogs/d\n"
    assert run("grep", "-m1", "x", "logs/a.log", "logs/deep/c") == "x\nx\n"


@pytest.mark.parametrize("options", ["", "-c", "-B3 -A2", "-m40 -A1", "-w", "-i"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_rare_and_dense_hits_in_a_long_file(run, options, ending):
    """Text is searched before it is cut into lines, but only while the hits are few."""
    rng = random.Random(1)
    lines = [
        f"{i} {'needle' if rng.random() < (0.5 if 90_000 < i < 100_000 else 0.001) else 'hay'} é"
        for i in range(400_000)
    ]
    Path("log").write_bytes(ending.join(lines).encode())
    arguments = [*options.split(), "needle", "log"]
    expected = subprocess.run(["grep", *arguments], capture_output=True, check=True).stdout
    assert run("grep", *arguments).replace("--\r\n", "--\n") == expected.decode()


def test_line_numbers_survive_the_search_before_cutting(run):
    Path("log").write_text("hay\n" * 500_000 + "needle\n" + "hay\n" * 9 + "a needle")
    output = run("grep", "-n", "needle", "log", "--format", "csv")
    assert output == "source_line,line\n500001,needle\n500011,a needle\n"


def test_context_is_refused_on_tables(run):
    Path("t.csv").write_text("a\nx\n")
    assert "text" in run("grep", "-A1", "x", "t.csv", status=2)


def test_a_blank_line_among_the_patterns_is_pointed_out(run):
    Path("list").write_text("a\n\n")
    assert run("grep", "-f", "list", stdin="b\n") == "b\n"
    assert "list, line 2: a blank line" in run.errors
