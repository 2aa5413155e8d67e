"""Times `harrow grep -c` beside ripgrep on a made-up access log, each on one thread."""

import argparse
import sys

from processes import HARROW, run_process, temporary_log

from report import Figure, Report, mean

# From a literal on hardly any line, which is ripgrep's best case, to a pattern without one.
PATTERNS = {
    "rare literal": r"id=31337 ",
    "common literal": r"POST",
    "words, any case": r"(?i)googlebot|curl/|firefox/7\.0",
    "fields in order": r'"GET /\w+/\w+\?id=\d+ HTTP/1\.1" 404 \d{5} ',
    "classes only": r"\b[a-f]{6,}\b",
}
RIPGREP = ["rg", "--no-config", "-c", "-j1"]
COMMANDS = {
    "Harrow": [HARROW, "grep", "-c", "--threads", "1"],
    "ripgrep, mapping": [*RIPGREP, "--mmap"],
    "ripgrep, reading": [*RIPGREP, "--no-mmap"],
}


def measure(options: argparse.Namespace) -> Report:
    """Against ripgrep's faster way for each pattern."""
    log = temporary_log(options.large_megabytes)
    rows, leads = [], []
    for name, pattern in PATTERNS.items():
        runs = [
            [
                run_process([*command, pattern, log.name], log.parent)
                for command in COMMANDS.values()
            ]
            for _ in range(options.rounds)
        ]
        counts = {int(run.output) for turn in runs for run in turn}
        if len(counts) > 1:
            sys.exit(f"the counts for {pattern} differ: {sorted(counts)}")
        seconds = [min(tool_runs).seconds for tool_runs in zip(*runs, strict=True)]
        leads.append(min(seconds[1:]) / seconds[0])
        times = [f"{time:.3f}" for time in seconds]
        rows.append([name, f"{counts.pop():,}", *times, f"{leads[-1]:.2f}x"])
    header = ["Pattern", "Lines", *COMMANDS, "Lead"]
    return Report([Figure("`harrow grep -c` over ripgrep: mean", mean(leads), 1)], header, rows)
