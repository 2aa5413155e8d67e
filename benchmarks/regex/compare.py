"""Harrow beside Polars, PyArrow, DuckDB, PCRE2-JIT and Hyperscan, as a Markdown table in MB/s.

Harrow is checked against `re` on the first rows, and each peer against Harrow on the whole column.
A peer with another answer is not timed. The engines take turns, and each one's best time counts.
"""

import argparse
import re
import statistics
import time
from pathlib import Path

import corpus
import peers
import pyarrow as pa
from jobs import JOBS, Job

import harrow

CHECKED_ROWS = 3000


def reference(job: Job, row: str) -> object:
    pattern = re.compile(job.pattern)
    match job.operation:
        case "contains":
            return pattern.search(row) is not None
        case "count":
            return len(pattern.findall(row))
        case "extract":
            return found.groupdict() if (found := pattern.search(row)) else None
        case "replace":
            return pattern.sub(job.replacement, row)
    return getattr(pattern, job.operation)(row)


def prepare(job: Job, column: pa.Array, names: list[str]) -> dict[str, peers.Run | str]:
    """For each engine, how to run it, or why it is not run."""
    ours = peers.harrow_run(job, column)
    result = ours()
    expected = [reference(job, row) for row in column[:CHECKED_ROWS].to_pylist()]
    if result[:CHECKED_ROWS].to_pylist() != expected:
        raise SystemExit(f"{job.name}: Harrow's answer differs from re's")
    engines: dict[str, peers.Run | str] = {"Harrow": ours}
    for name in names:
        try:
            run = peers.PEERS[name](job, column)
            engines[name] = run if peers.digest(run()) == peers.digest(result) else "differs"
        except peers.REFUSALS:
            engines[name] = "-"
    return engines


def best_times(engines: dict[str, peers.Run | str], rounds: int) -> dict[str, float]:
    times: dict[str, list[float]] = {}
    for _ in range(rounds):
        for name, run in engines.items():
            if not isinstance(run, str):
                start = time.perf_counter()
                run()
                times.setdefault(name, []).append(time.perf_counter() - start)
    return {name: min(seconds) for name, seconds in times.items()}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, help="run every job on the lines of this folder's files"
    )
    parser.add_argument("--megabytes", type=float, default=48, help="the size of each column")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="", help="run the jobs whose name has this text")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--threads", type=int, default=1, help="Harrow's; the peers have one")
    parser.add_argument("--simd", choices=harrow.tuning.simd_targets())
    options = parser.parse_args()
    options.jobs = [job for job in JOBS if options.only in job.name]
    if not options.jobs:
        parser.error(f"no job's name has '{options.only}'")
    if options.rounds < 1 or not 0 < options.megabytes <= 2000:
        parser.error("--rounds must be at least 1, and --megabytes above 0 and up to 2000")
    try:
        options.column = options.data and corpus.folder_column(options.data, options.megabytes)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    return options


def main() -> None:
    options = parse_arguments()
    harrow.set_threads(options.threads)
    harrow.tuning.use_simd_target(options.simd)
    pa.set_cpu_count(1)
    names = [] if options.no_peers else list(peers.PEERS)
    print(
        f"| {'Job':34} | " + " | ".join(f"{name:>9}" for name in ["Harrow", *names, "Lead"]) + " |"
    )
    print(f"|{'-' * 36}|" + "----------:|" * (len(names) + 2))
    leads = []
    for job in options.jobs:
        column = options.column or corpus.generated_column(job.text, options.megabytes)
        engines = prepare(job, column, names)
        seconds = best_times(engines, options.rounds)
        megabytes = column.buffers()[2].size / 1e6
        cells = [
            run if isinstance(run, str) else f"{megabytes / seconds[name]:,.0f}"
            for name, run in engines.items()
        ]
        ours = seconds.pop("Harrow")
        leads += [min(seconds.values()) / ours] if seconds else []
        cells.append(f"{leads[-1]:.1f}x" if seconds else "-")
        print(f"| {job.name:34} | " + " | ".join(f"{cell:>9}" for cell in cells) + " |", flush=True)
    if leads:
        mean = statistics.geometric_mean(leads)
        print(
            f"\nLead over each job's best peer: geometric mean {mean:.1f}x, least {min(leads):.1f}x"
        )


if __name__ == "__main__":
    main()
