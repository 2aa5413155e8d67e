"""Compiling a pattern and running it once on 1,000 rows of a Polars series, beside Polars."""

import argparse
import dataclasses
import functools
import itertools
from collections.abc import Callable

import peers
import polars as pl  # after peers, which limits its threads
from jobs import Job

from report import Figure, Report, best_times, mean

ROWS = 1000
_unused_numbers = itertools.count()


def _compile_and_run(
    engine: Callable[[Job, pl.Series], peers.Run], job: Job, series: pl.Series
) -> object:
    """Both engines remember patterns by their text, so each call gets a new comment."""
    pattern = f"{job.pattern}(?x:#{next(_unused_numbers)}\n)"
    return engine(dataclasses.replace(job, pattern=pattern), series)()


def measure(options: argparse.Namespace) -> Report:
    rows, leads = [], []
    for job in options.jobs:
        series = pl.Series(options.column_of(job)[:ROWS].to_pylist())
        calls = {
            name: functools.partial(_compile_and_run, engine, job, series)
            for name, engine in {"Harrow": peers.harrow_run, "Polars": peers.polars_run}.items()
        }
        try:
            ours, theirs = best_times(calls, 20 * options.rounds).values()
        except peers.REFUSALS:
            continue
        leads.append(theirs / ours)
        rows.append([job.name, f"{ours * 1e6:.0f}", f"{theirs * 1e6:.0f}", f"{leads[-1]:.1f}x"])
    name = "Compile and run on 1,000 rows, over Polars"
    summaries = {"mean": mean(leads), "worst job": min(leads)} if leads else {}
    figures = [Figure(f"{name}: {kind}", lead, 1) for kind, lead in summaries.items()]
    return Report(figures, ["Job", "Harrow, µs", "Polars, µs", "Lead"], rows)
