"""What the benchmarks of whole processes share: a made-up access log and a clock."""

import atexit
import datetime as dt
import functools
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HARROW = str(Path(sys.executable).with_name("harrow"))
TIME = "%d/%b/%Y:%H:%M:%S %z"


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    output: str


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


@functools.cache
def temporary_log(megabytes: float) -> Path:
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    log = Path(folder) / "log"
    write_log(log, megabytes)
    os.sync()  # or the writing out would share the processor with the first rounds
    return log


def run_process(command: list[str], folder: Path) -> Run:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    # The benchmarks of columns hold Polars to one thread, and here it has them all.
    settings = {name: value for name, value in os.environ.items() if name != "POLARS_MAX_THREADS"}
    done = subprocess.run(
        command, cwd=folder, env=settings, check=True, stdout=subprocess.PIPE, text=True
    )
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    used = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Run(seconds, used, done.stdout)
