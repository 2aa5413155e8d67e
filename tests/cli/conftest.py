import subprocess

import pytest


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
