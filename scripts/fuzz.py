"""Runs the fuzz targets of the `fuzz` preset one after another. `make fuzz` builds them first."""

import argparse
import os
import re
import subprocess
import sys
import time
from pathlib import Path

from fuzz_seeds import ROOT, SEEDS, WORDS

BUILD = ROOT / "build/fuzz"
LONGEST_INPUT = {"patterns": 256, "templates": 256, "grok": 512, "agreement": 1500, "files": 1024}
SECONDS_FOR_ONE_INPUT = 20


def prepare(target: str, folder: Path) -> list[str]:
    """Writes the seeds and the dictionary. Returns the arguments that name them."""
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]()):
        (corpus / f"seed-{number}").write_bytes(seed)
    arguments = [str(corpus), str(ROOT / "tests/fuzz/inputs" / target)]
    if target in WORDS:
        words = ("".join(f"\\x{b:02x}" for b in word.encode()) for word in WORDS[target].split())
        (folder / "words").write_text("".join(f'"{word}"\n' for word in words))
        arguments.append(f"-dict={folder / 'words'}")
    return arguments


def fuzz(target: str, seconds: int) -> bool:
    """Prints what the run did. Returns whether it ended without a fault."""
    folder = BUILD / "runs" / target
    command = [
        str(BUILD / "tests/fuzz" / f"fuzz_{target}"),
        *prepare(target, folder),
        f"-max_total_time={seconds}",
        f"-max_len={LONGEST_INPUT.get(target, 4096)}",
        "-len_control=0",
        f"-timeout={SECONDS_FOR_ONE_INPUT}",
        f"-artifact_prefix={folder}/",
        "-print_final_stats=1",
    ]
    print(f"{target}: running for {seconds} s, with its log in {folder / 'log'}", flush=True)
    started, before = time.monotonic(), os.times()
    with (folder / "log").open("wb") as file:
        status = subprocess.run(command, stderr=file, check=False).returncode
    wall, after = time.monotonic() - started, os.times()
    log = (folder / "log").read_text(errors="replace")
    if status != 0:
        print(re.split(r"^#\d+\t.*\n", log, flags=re.MULTILINE)[-1])
        return False
    cpu = sum(after[2:4]) - sum(before[2:4])
    runs, edges = re.findall(r"^#(\d+)\tDONE +cov: (\d+)", log, re.MULTILINE)[0]
    print(f"{target}: no fault in {wall:.0f} s ({cpu:.0f} s of CPU), {runs} inputs, {edges} edges")
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(SEEDS)}; by default all")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(SEEDS):
        parser.error(f"there is no target {', '.join(sorted(unknown))}")
    if arguments.seconds < 1:
        parser.error("--seconds must be at least 1")
    failed = [name for name in arguments.targets or SEEDS if not fuzz(name, arguments.seconds)]
    if failed:
        sys.exit(f"Faults in: {', '.join(failed)}")


if __name__ == "__main__":
    main()
