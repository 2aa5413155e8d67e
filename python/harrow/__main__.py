"""`python -m harrow script.py`: runs a script, unchanged, under `harrow.accelerate()`."""

import argparse
import runpy
import sys
from pathlib import Path

import harrow


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m harrow", description=__doc__)
    parser.add_argument("--report", action="store_true", help="tell at the end what Harrow took")
    parser.add_argument(
        "-m", dest="is_module", action="store_true", help="run a module, not a file"
    )
    parser.add_argument("script", nargs=argparse.PARSER, help="with its own arguments")
    options = parser.parse_args()
    sys.argv = options.script
    script = sys.argv[0]
    if not options.is_module and not Path(script).exists():
        parser.error(f"there is no file {script}")
    calls = harrow.accelerate()
    try:
        if options.is_module:
            runpy.run_module(script, run_name="__main__", alter_sys=True)
        else:
            if not getattr(sys.flags, "safe_path", False):
                sys.path[0] = str(Path(script).resolve().parent)
            runpy.run_path(script, run_name="__main__")
    finally:
        if options.report:
            print(calls, file=sys.stderr)


if __name__ == "__main__":
    main()
