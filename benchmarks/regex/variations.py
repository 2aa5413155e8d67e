"""Each job again with one thing changed: the column's layout, or the number of threads."""

import argparse
import functools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import peers
import polars as pl  # after peers, which limits its threads

import harrow
from report import Figure, Report, best_times, mean

MEMORY_BOUND_SPEED = 8000  # in MB/s on one thread


def measure_views(options: argparse.Namespace) -> Report:
    """Polars either converts a column, pointing into its buffer, or builds the views itself."""
    rows, shares = [], []
    for job in options.jobs:
        column = options.column_of(job)
        converted = pl.Series(column)
        layouts = {
            "string": column,
            "converted": converted.to_arrow(compat_level=pl.CompatLevel.newest()),
            "built": (converted + "").to_arrow(compat_level=pl.CompatLevel.newest()),
        }
        runs = {name: peers.harrow_run(job, data) for name, data in layouts.items()}
        plain, *views = best_times(runs, options.rounds).values()
        shares += [100 * plain / seconds for seconds in views]
        speed = f"{peers.megabytes(column) / plain:,.0f}"
        rows.append([job.name, speed, *(f"{plain / seconds:.0%}" for seconds in views)])
    figures = [
        Figure("`string_view`, of the speed on `string`: mean", mean(shares), 70, "%"),
        Figure("`string_view`: worst job", min(shares), 70, "%"),
    ]
    return Report(figures, ["Job", "`string`, MB/s", "Converted by Polars", "Built by it"], rows)


def _on_threads(count: int, run: Callable[[], object]) -> None:
    harrow.set_threads(count)
    run()


def measure_threads(options: argparse.Namespace) -> Report:
    """Two separate calls at once show what the machine's second core can give at best."""
    rows, gains, gains_apart = [], [], []
    with ThreadPoolExecutor(1) as other_thread:

        def twice_at_once(run: Callable[[], object]) -> None:
            other = other_thread.submit(run)
            run()
            other.result()

        for job in options.jobs:
            column = options.column_of(job)
            run = peers.harrow_run(job, column)
            calls = {
                "one": functools.partial(_on_threads, 1, run),
                "two": functools.partial(_on_threads, 2, run),
                "apart": functools.partial(_on_threads, 1, functools.partial(twice_at_once, run)),
            }
            one, two, apart = best_times(calls, 2 * options.rounds).values()
            speed = peers.megabytes(column) / one
            if speed < MEMORY_BOUND_SPEED:
                gains.append(one / two)
                gains_apart.append(2 * one / apart)
            rows.append([job.name, f"{speed:,.0f}", f"{one / two:.2f}x", f"{2 * one / apart:.2f}x"])
    if gains:
        rows.append(["Mean under 8 GB/s", "", f"{mean(gains):.2f}x", f"{mean(gains_apart):.2f}x"])
    name = "Two threads over one, on the jobs under 8 GB/s: mean"
    header = ["Job", "One thread, MB/s", "Two threads", "Two calls at once"]
    return Report([Figure(name, mean(gains), 1.8)] if gains else [], header, rows)
