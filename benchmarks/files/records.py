"""Times what records of several lines cost beside plain lines, and what unused columns cost."""

import argparse
import random
import tempfile
from pathlib import Path

import pyarrow.parquet as pq
from log_to_parquet import COMMANDS
from processes import HARROW, run_process, temporary_log

from report import Figure, Report

EVENT = r"^(?P<time>\S+ \S+) (?P<level>\w+) \[(?P<thread>[^\]]*)\] (?P<logger>\S+) - (?P<text>.*)"
START = ["--record-start", r"\d{4}-\d\d-\d\d "]
JOBS = {
    "extract to Parquet": ["extract", EVENT, "--dotall", "--types", "time:timestamp"],
    "replace, written back": ["replace", r"order \d+", "order N"],
    "grep -c": ["grep", "-c", r"order \d+7 "],
}


def write_service_log(path: Path, megabytes: float) -> None:
    """One event in fifty has a stack trace of twenty lines."""
    pick = random.Random(0).randrange
    trace = "".join(
        f"\tat org.example.seeds.Step{i}.run(Step{i}.java:{i * 7})\n" for i in range(20)
    )
    block = "".join(
        f"2026-03-02 08:{i // 6000:02}:{i // 100 % 60:02},{i % 100:02}0 INFO [http-{pick(32)}] "
        f"org.example.seeds.Checkout - took {pick(900)} ms for order {pick(10**6)} of user "
        f"{pick(10**5)}\n{'' if pick(50) else trace}"
        for i in range(100_000)
    )
    with path.open("w") as file:
        while file.tell() < megabytes * 1e6:
            file.write(block)


def best_pair(commands: list[list[str]], folder: Path, rounds: int) -> list[float]:
    def seconds(command: list[str]) -> float:
        for output in folder.glob("out.*"):
            output.unlink()
        return run_process([HARROW, *command, "-q"], folder).seconds

    return [
        min(times) for times in zip(*(map(seconds, commands) for _ in range(rounds)), strict=True)
    ]


def measure(options: argparse.Namespace) -> Report:
    times = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_service_log(folder / "service", options.large_megabytes)
        for job, arguments in JOBS.items():
            output = {"extract": ["-o", "out.parquet"], "replace": ["-o", "out.log"]}
            lines = [*arguments, "service", *output.get(arguments[0], [])]
            times[f"{job}: records"] = best_pair([lines, [*lines, *START]], folder, options.rounds)
        worst = max(more / plain for plain, more in times.values())
        (folder / "log").symlink_to(temporary_log(options.large_megabytes))
        run_process(COMMANDS["Harrow"], folder)
        pq.write_table(pq.read_table(folder / "Harrow.parquet", columns=["path"]), folder / "one")
        counts = [["grep", "-c", "77$", "--column", "path", f] for f in ("one", "Harrow.parquet")]
        times["grep -c on Parquet: seven more columns"] = best_pair(counts, folder, options.rounds)
    rows = [[job, f"{a:.3f}", f"{b:.3f}", f"{b / a:.2f}x"] for job, (a, b) in times.items()]
    figure = Figure("Time for records over that for lines: worst", worst, 1.3, less_is_better=True)
    return Report([figure], ["Job", "Seconds without", "With", "Cost"], rows)
