"""What the benchmarks of whole processes share: a made-up access log, a clock and a report."""

import argparse
import contextlib
import datetime as dt
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

HARROW = str(Path(sys.executable).with_name("harrow"))
TIME = "%d/%b/%Y:%H:%M:%S %z"


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    output: str


class Comparison(NamedTuple):
    ratio: float
    """The peer's time over Harrow's, on the clock."""
    header: list[str]
    rows: list[list[str]]

    def table(self) -> str:
        lines = [self.header, ["---"] + ["--:"] * (len(self.header) - 1), *self.rows]
        return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def write_log(path: Path, megabytes: float) -> None:
    rng = random.Random(0)
    pick = rng.randrange
    words = ["".join(rng.choices("abcdefghijklmnop", k=pick(3, 10))) for _ in range(3000)]
    agents = [
        f"Mozilla/5.0 (X11; Linux x86_64; rv:{pick(90, 140)}.0) Gecko/20100101 Firefox/{pick(99)}.0"
        for _ in range(500)
    ]
    moment = dt.datetime(2026, 3, 1, tzinfo=dt.timezone.utc)
    with path.open("w") as file:
        while file.tell() < megabytes * 1e6:
            moment += dt.timedelta(seconds=1)
            stamp = moment.strftime(TIME)
            file.writelines(
                f"10.{pick(256)}.{pick(256)}.{pick(256)} - - [{stamp}] "
                f'"{"GET" if pick(9) else "POST"} /{words[pick(300)]}/{rng.choice(words)}'
                f'?id={pick(99999)} HTTP/1.1" {rng.choice([200, 200, 304, 404])} {pick(50000)} '
                f'"https://seeds.example/{words[pick(100)]}" "{rng.choice(agents)}"\n'
                for _ in range(50)
            )


@contextlib.contextmanager
def temporary_log(megabytes: float = 1000) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        write_log(log, megabytes)
        os.sync()  # or the writing out would share the processor with the first rounds
        yield log


def measure(command: list[str], folder: Path) -> Run:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True)
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    used = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Run(seconds, used, done.stdout)


def run_alone(compare: Callable[[Path, int], Comparison], description: str | None) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--megabytes", type=float, default=1000)
    parser.add_argument("--rounds", type=int, default=3, help="the best counts")
    arguments = parser.parse_args()
    with temporary_log(arguments.megabytes) as log:
        comparison = compare(log, arguments.rounds)
    print(f"{comparison.table()}\n\nHarrow's lead: {comparison.ratio:.2f}x")
