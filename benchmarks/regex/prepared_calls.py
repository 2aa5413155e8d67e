"""A prepared operation on the 2,048-row slices of a column, beside one call on the whole."""

import argparse
import functools
import timeit

import pyarrow as pa

import harrow
from report import Figure, Report, best_times, mean

ROWS = 2048


def _run_each(prepared: harrow.Prepared, parts: list[pa.Array]) -> None:
    for part in parts:
        prepared(part)


def measure(options: argparse.Namespace) -> Report:
    rows, ratios, one_row_times = [], [], []
    for job in options.jobs:
        arguments = [job.replacement] if job.operation == "replace" else []
        prepared = harrow.compile(job.pattern).prepare(job.operation, *arguments, threads=1)
        column = options.column_of(job)
        slices = [column[first : first + ROWS] for first in range(0, len(column), ROWS)]
        calls = {
            "whole": functools.partial(prepared, column),
            "slices": functools.partial(_run_each, prepared, slices),
        }
        whole, sliced = best_times(calls, 3 * options.rounds).values()
        ratios.append(sliced / whole)
        one_row = functools.partial(prepared, column[:1])
        one_row_times.append(min(timeit.repeat(one_row, number=200)) / 200 * 1e6)
        rows.append([job.name, f"{ratios[-1]:.2f}x", f"{one_row_times[-1]:.1f}"])
    name = "Prepared calls of 2,048 rows, over one call's time"
    figures = [
        Figure(f"{name}: mean", mean(ratios), 1.2, less_is_better=True),
        Figure(f"{name}: worst job", max(ratios), 1.2, less_is_better=True),
        Figure("A prepared call of one row: worst job", max(one_row_times), 20, " µs", True),
    ]
    return Report(figures, ["Job", "Slices over whole", "One row, µs"], rows)
