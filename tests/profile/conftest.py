import json
import subprocess
import warnings
from pathlib import Path

import pytest

import harrow


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def save():
    def save(name, contents):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(contents.encode() if isinstance(contents, str) else bytes(contents))
        return name

    return save


@pytest.fixture
def load(save):
    """Loads a profile or a report from its contents, and a report to join to it."""

    def load(contents, report=None, **options):
        reports = [] if report is None else [save("report", report)]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", harrow.profile.ProfileWarning)
            return harrow.profile.load(save("input", contents), reports, **options)

    return load


@pytest.fixture
def command(harrow_program):
    """Runs the program. Returns its output, or its errors if it is to fail."""

    def command(*arguments, status=0):
        done = subprocess.run([harrow_program, *arguments], capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        command.errors = done.stderr
        return done.stderr if status == 2 else done.stdout

    command.json = lambda *arguments: json.loads(command("profile", *arguments, "--format", "json"))
    return command


@pytest.fixture
def column():
    """A table's values by node, whose path and kernel are joined with spaces."""

    def column(table, name):
        return {
            " ".join([*row["path"], *filter(None, [row["kernel"]])]): row[name]
            for row in table.to_pylist()
            if row[name] is not None
        }

    return column
