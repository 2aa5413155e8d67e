"""Starts the wheel's command line. It stands outside the package, which is slow to import."""

import os
import sys
from pathlib import Path


def main() -> None:
    program = Path(__file__).with_name("harrow") / "bin" / "harrow"
    if not program.exists():
        sys.exit("harrow: this package was built without the command line (HARROW_CLI=OFF)")
    os.execv(program, ["harrow", *sys.argv[1:]])
