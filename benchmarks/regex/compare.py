"""Harrow beside Polars, PyArrow, DuckDB, PCRE2-JIT and Hyperscan, in MB/s.

Each peer is checked against Harrow on the whole column, and one with another answer is not timed.
"""

import argparse

import peers
import pyarrow as pa
from jobs import Job

import harrow
from report import Figure, Report, best_times, mean

DATAFRAME_LIBRARIES = ["Polars", "PyArrow", "DuckDB"]


def prepare(job: Job, column: pa.Array, names: list[str]) -> dict[str, peers.Run | str]:
    """For each engine, how to run it, or why it is not run."""
    ours = peers.checked_harrow_run(job, column)
    digest = peers.digest(ours())
    engines: dict[str, peers.Run | str] = {"Harrow": ours}
    for name in names:
        try:
            run = peers.PEERS[name](job, column)
            engines[name] = run if peers.digest(run()) == digest else "differs"
        except peers.REFUSALS:
            engines[name] = "-"
    return engines


def backtracker_share(run: peers.Run) -> float:
    before = harrow.tuning.rows_by_matcher()
    run()
    rows = {name: count - before[name] for name, count in harrow.tuning.rows_by_matcher().items()}
    return 100 * rows["backtracker"] / sum(rows.values())


def measure(options: argparse.Namespace) -> Report:
    names = [] if options.no_peers else list(peers.PEERS)
    rows, leads, dataframe_leads, shares = [], [], [], []
    for job in options.jobs:
        column = options.column_of(job)
        engines = prepare(job, column, names)
        runs = {name: run for name, run in engines.items() if not isinstance(run, str)}
        seconds = best_times(runs, options.rounds)
        cells = [
            run if isinstance(run, str) else f"{peers.megabytes(column) / seconds[name]:,.0f}"
            for name, run in engines.items()
        ]
        ours = seconds.pop("Harrow")
        libraries = [seconds[name] for name in DATAFRAME_LIBRARIES if name in seconds]
        leads += [min(seconds.values()) / ours] if seconds else []
        dataframe_leads += [min(libraries) / ours] if libraries else []
        shares.append(backtracker_share(runs["Harrow"]))
        rows.append([job.name, *cells, f"{leads[-1]:.1f}x" if seconds else "-"])
    figures = []
    if leads:
        figures.append(Figure("Lead over each job's best peer: mean", mean(leads), 4))
        figures.append(Figure("Lead over each job's best peer: worst job", min(leads), 1.2))
    if dataframe_leads:
        figures.append(Figure("Lead over the best dataframe library", mean(dataframe_leads), 8))
    figures.append(Figure("Rows that reach the backtracker: worst job", max(shares), 1, "%", True))
    return Report(figures, ["Job", "Harrow", *names, "Lead"], rows)
