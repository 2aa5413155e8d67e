"""The regex jobs on columns that are resident on a GPU, each checked against the CPU.

A time is the median of whole calls, from Python, with the result left on the card.
"""

import argparse
import functools
import re
import statistics
import time
from collections.abc import Callable
from typing import Any

import corpus
import pyarrow as pa
from jobs import ALL_JOBS, Job

import harrow
from harrow import tuning

DISTINCT_MEGABYTES = 8
SHORT_ROW, LONG_ROW = 128, 128 << 10


def recut(column: pa.Array, row_bytes: int) -> pa.Array:
    """The same text in rows of one length, which may cut characters in two."""
    text = column.buffers()[2]
    rows = text.size // row_bytes
    return pa.Array.from_buffers(pa.binary(row_bytes), rows, [None, text]).cast(pa.binary())


class Columns:
    def __init__(self, megabytes: float, device: Any) -> None:
        self.megabytes, self.device = megabytes, device
        self.get = functools.cache(self._make)

    def _make(self, text: str, row_bytes: int) -> tuple[pa.Array, harrow.cuda.DeviceArray]:
        distinct = min(self.megabytes, DISTINCT_MEGABYTES)
        part = corpus.generated_column(text, distinct)
        column = pa.concat_arrays([part] * round(self.megabytes / distinct))
        column = recut(column, row_bytes) if row_bytes else column
        return column, harrow.cuda.to_device(column, self.device)


def call_for(job: Job) -> Callable[..., Any]:
    method = getattr(harrow.compile(job.pattern), job.operation)
    return (
        functools.partial(method, replacement=job.replacement)
        if job.operation == "replace"
        else method
    )


def seconds_for(call: Callable[[], object], repeats: int) -> float:
    call()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def speed(job: Job, columns: Columns, row_bytes: int = 0, repeats: int = 7) -> float:
    on_host, on_device = columns.get(job.text, row_bytes)
    call = call_for(job)
    return float(on_host.buffers()[2].size / seconds_for(lambda: call(on_device), repeats) / 1e9)


def agrees(job: Job, columns: Columns, row_bytes: int) -> bool:
    on_host, on_device = columns.get(job.text, row_bytes)
    call = call_for(job)
    return bool(call(on_device).to_pyarrow().equals(call(on_host, device="cpu")))


def baseline(job: Job, columns: Columns) -> float:
    tuning.prefer_matcher("backtracker")
    try:
        return speed(job, columns, repeats=1)
    finally:
        tuning.prefer_matcher(None)


def from_host(job: Job, columns: Columns) -> float:
    on_host = columns.get(job.text, 0)[0]
    seconds = seconds_for(lambda: call_for(job)(on_host, device=columns.device), 1)
    return float(on_host.buffers()[2].size / seconds / 1e9)


def print_row(name: str, *cells: object) -> None:
    texts = (f"{cell:.0f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {name:32} |" + "".join(f" {text:>8} |" for text in texts), flush=True)


def print_table(jobs: list[Job], columns: Columns, checks: bool) -> bool:
    print_row("GB/s", "resident", "128 B", "128 KiB", "baseline", "host", "as CPU")
    all_agree = True
    for job in jobs:
        speeds = [speed(job, columns, row_bytes) for row_bytes in (0, SHORT_ROW, LONG_ROW)]
        is_same = not checks or all(agrees(job, columns, row_bytes) for row_bytes in (0, LONG_ROW))
        all_agree &= is_same
        verdict = ("yes" if is_same else "NO") if checks else "-"
        print_row(job.name, *speeds, baseline(job, columns), from_host(job, columns), verdict)
    return all_agree


def print_stages(jobs: list[Job], columns: Columns, row_bytes: int) -> None:
    for job in jobs:
        call = functools.partial(call_for(job), columns.get(job.text, row_bytes)[1])
        call()
        stages = (
            f"{path.split('/')[-1]} {1e3 * seconds:.2f}"
            for path, seconds in tuning.time_stages(call).items()
        )
        print(f"{job.name:32} ms: {', '.join(stages)}")


def print_sweep(jobs: list[Job], columns: Columns, row_bytes: int, sweep: str) -> None:
    name, _, listed = sweep.partition("=")
    values = [int(value) for value in listed.split(",")]
    print_row(name, *values)
    for job in jobs:
        speeds = []
        for value in values:
            tuning.set_launch_parameters(**{name: value})
            speeds.append(speed(job, columns, row_bytes, repeats=3))
        print_row(job.name, *speeds)
    tuning.set_launch_parameters()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda", choices=["cuda", "simulated"])
    parser.add_argument("--megabytes", type=float, default=1000)
    parser.add_argument("--only", default="", help="a pattern for the jobs' names")
    parser.add_argument("--no-check", action="store_true", help="do not compare with the CPU")
    parser.add_argument("--stages", action="store_true", help="time each job's stages instead")
    parser.add_argument(
        "--sweep",
        action="append",
        default=[],
        metavar="NAME=A,B,...",
        help="try a launch parameter's values instead",
    )
    parser.add_argument("--row-bytes", type=int, default=0, help="for --stages and --sweep")
    options = parser.parse_args()
    jobs = [job for job in ALL_JOBS if re.search(options.only, job.name)]
    columns = Columns(options.megabytes, options.device)
    if options.device == "simulated":
        print("On the host simulator: these speeds say nothing about a GPU.")
    if options.stages:
        print_stages(jobs, columns, options.row_bytes)
    for sweep in options.sweep:
        print_sweep(jobs, columns, options.row_bytes, sweep)
    if options.stages or options.sweep:
        return 0
    return 0 if print_table(jobs, columns, not options.no_check) else 1


if __name__ == "__main__":
    raise SystemExit(main())
