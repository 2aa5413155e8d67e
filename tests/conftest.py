import os
import subprocess
from pathlib import Path

import pytest

import harrow
from support import engines

ROOT = Path(__file__).resolve().parent.parent


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """A test that passes has shown nothing about a matcher that it preferred in vain."""
    engines.rows_while_preferred.clear()
    result = yield
    if idle := [name for name, rows in engines.rows_while_preferred.items() if rows == 0]:
        pytest.skip(f"no row was answered by: {', '.join(idle)}")
    return result


@pytest.fixture(scope="session")
def harrow_program():
    return Path(os.environ.get("HARROW_PROGRAM", ROOT / "build/release/harrow"))


@pytest.fixture(autouse=True)
def _default_threads():
    yield
    harrow.set_threads(0)


@pytest.fixture
def run(harrow_program, tmp_path, monkeypatch):
    """Runs the program in an empty folder. Returns its output, or its errors if it is to fail."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin="", status=0):
        text = stdin if isinstance(stdin, bytes) else stdin.encode()
        done = subprocess.run([harrow_program, *arguments], input=text, capture_output=True)
        assert done.returncode == status, done.stderr
        run.errors = done.stderr.decode()
        return run.errors if status == 2 else done.stdout.decode(errors="surrogateescape")

    return run
