"""A literal in columns far larger than the cache, beside the speed at which one core reads."""

import argparse
import csv
import functools
import subprocess

import corpus
import peers
import pyarrow as pa
from processes import HARROW

import harrow
from report import Figure, Report, best_times

MEGABYTES = 256  # as in each of Stream's arrays
LITERALS = {"service": "deadline exceeded", "prose": "ISO 9001", "urls": "checkout"}


def stream_read() -> float:
    """In MB/s."""
    command = [HARROW, "stream", "--threads", "1", "--only", "Read", "-n", "10", "--csv"]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    return float(next(csv.DictReader(lines))["max_MB_per_sec"])


def measure(options: argparse.Namespace) -> Report:
    rows, shares = [], []
    for text, literal in LITERALS.items():
        part = corpus.generated_column(text, MEGABYTES / 16)
        column = pa.concat_arrays([part] * 16)
        search = functools.partial(harrow.compile(literal).contains, column)
        speed = peers.megabytes(column) / best_times({"": search}, 2 * options.rounds)[""]
        limit = stream_read()
        shares.append(100 * speed / limit)
        row_bytes = f"{peers.megabytes(column) * 1e6 / len(column):.0f}"
        rows.append([literal, row_bytes, f"{speed:,.0f}", f"{limit:,.0f}", f"{shares[-1]:.0f}%"])
    figure = Figure("Literal `contains` in a log, of Stream's Read", shares[0], 70, "%")
    return Report([figure], ["Literal", "Bytes a row", "MB/s", "Read", "Share"], rows)
