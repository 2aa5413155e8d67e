"""Measures Harrow against its goals for speed, and prints Markdown tables. `make bench` runs it."""

import argparse
from collections.abc import Callable
from pathlib import Path

import bandwidth
import compare
import corpus
import documents
import grep
import log_to_parquet
import memory
import non_ascii
import prepared_calls
import pyarrow as pa
import queries
import records
import small_calls
import variations
from jobs import ALL_JOBS

import harrow
from report import Report, table

PARTS: dict[str, Callable[[argparse.Namespace], Report]] = {
    "peers": compare.measure,
    "documents": documents.measure,
    "sets": documents.measure_sets,
    "queries": queries.measure,
    "prepared": prepared_calls.measure,
    "bandwidth": bandwidth.measure,
    "non-ascii": non_ascii.measure,
    "views": variations.measure_views,
    "threads": variations.measure_threads,
    "small": small_calls.measure,
    "memory": memory.measure,
    "parquet": log_to_parquet.measure,
    "grep": grep.measure,
    "records": records.measure,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all")
    parser.add_argument(
        "--data", type=Path, help="run the jobs on the lines of this folder's files"
    )
    parser.add_argument("--megabytes", type=float, default=48, help="the size of a job's column")
    parser.add_argument("--large-megabytes", type=float, default=1000, help="of the log file")
    parser.add_argument("--rounds", type=int, default=3, help="the best counts")
    parser.add_argument("--only", default="", help="run the jobs whose name has this text")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--simd", choices=harrow.tuning.simd_targets())
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(sorted(unknown))}")
    options.jobs = [job for job in ALL_JOBS if options.only in job.name]
    if not options.jobs:
        parser.error(f"no job's name has '{options.only}'")
    sizes = [options.megabytes, options.large_megabytes]
    if options.rounds < 1 or not all(0 < size <= 2000 for size in sizes):
        parser.error("--rounds must be at least 1, and sizes above 0 and up to 2000")
    try:
        own = options.data and corpus.folder_column(options.data, options.megabytes)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    options.column_of = lambda job: own or corpus.generated_column(job.text, options.megabytes)
    return options


def main() -> None:
    options = parse_arguments()
    harrow.tuning.use_simd_target(options.simd)
    pa.set_cpu_count(1)
    figures = []
    for name in options.parts or PARTS:
        harrow.set_threads(1)
        report = PARTS[name](options)
        print(f"## {name}\n\n{table(report.header, report.rows)}\n", flush=True)
        figures += report.figures
    print(table(["What", "Goal", "Measured"], [figure.cells() for figure in figures]))


if __name__ == "__main__":
    main()
