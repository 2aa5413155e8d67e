"""Runs compilers on the layout headers."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
WARNINGS = ("-Wall", "-Wextra", "-Wshadow", "-Werror")


def compile_with(compiler, *arguments, source=None):
    """Skips the test if the compiler is missing. A source given as text needs "-xc++", "-"."""
    program = shutil.which(compiler)
    if program is None:
        pytest.skip(f"{compiler} is not installed")
    # A sanitizer preloaded for Python must not be loaded into the compiler.
    environment = {**os.environ, "LD_PRELOAD": "", "LC_ALL": "C"}
    return subprocess.run(
        [program, "-std=c++20", f"-I{ROOT / 'include'}", *map(str, arguments)],
        input=source,
        env=environment,
        capture_output=True,
        text=True,
        timeout=280,
        check=False,
    )


def build(compiler, *arguments, source=None):
    result = compile_with(compiler, *arguments, source=source)
    assert result.returncode == 0, result.stderr
    return result.stdout
