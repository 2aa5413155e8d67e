"""The memory that a call touches beyond its result, each job in a process of its own."""

import argparse
import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import peers
import pyarrow as pa
from jobs import Job

import harrow
from report import Figure, Report

THREADS = 2
COPIES = 10  # of a job's column, so that a second copy of the result would show


def _megabytes(field: str) -> float:
    status = Path("/proc/self/status").read_text()
    return int(re.findall(rf"{field}:\s*(\d+) kB", status)[0]) * 1024 / 1e6


def _run(job: Job, part: pa.Array) -> tuple[float, float]:
    harrow.set_threads(THREADS)
    run = peers.harrow_run(job, pa.chunked_array([part] * COPIES))
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = _megabytes("VmRSS")
    result = run().nbytes / 1e6
    return result, (_megabytes("VmHWM") - before - result) / THREADS


def measure(options: argparse.Namespace) -> Report:
    # A process that has run nothing has no freed blocks to reuse unseen.
    context = multiprocessing.get_context("spawn")
    rows, extras = [], []
    for job in options.jobs:
        with ProcessPoolExecutor(1, context) as process:
            result, extra = process.submit(_run, job, options.column_of(job)).result()
        extras.append(extra)
        rows.append([job.name, f"{result:,.0f}", f"{extra:.1f}"])
    figure = Figure(
        "Memory for each thread, beyond the result: worst job", max(extras), 64, " MB", True
    )
    return Report([figure], ["Job", "Result, MB", "More for each thread, MB"], rows)
