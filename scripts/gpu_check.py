"""Check and measure Harrow on this machine's GPU, from the folder that scripts/gpu-pack made."""

import argparse
import csv
import importlib.util
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import tomllib

ROOT = Path(__file__).resolve().parent.parent
PACK = ROOT if (ROOT / "nanobind").is_dir() else ROOT / "build/gpu-pack"
STEPS = ["tests", "sanitizers", "stream", "benchmark", "cudf", "ncu"]
SECONDS_FOR_ALL = 470
SANITIZED_TESTS = (
    "test_the_kernels_that_run or depend_on_each_other or results_stay or every_length"
)


@dataclass
class Outcome:
    name: str
    verdict: str
    seconds: float = 0
    output: str = ""


class Checker:
    def __init__(self, device: str, work: Path, logs: Path) -> None:
        self.device, self.work, self.logs = device, work, logs
        self.deadline = time.monotonic() + SECONDS_FOR_ALL
        self.outcomes: list[Outcome] = []
        self.environment = {
            **os.environ,
            "HARROW_TEST_DEVICE": device,
            "PYTHONPATH": f"{work}:{PACK / 'pytest'}:{os.environ.get('PYTHONPATH', '')}",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "LD_LIBRARY_PATH": f"{PACK / 'lib'}:{os.environ.get('LD_LIBRARY_PATH', '')}",
        }

    def run(
        self, name: str, *command: object, seconds: float = 150, needs_card: bool = False
    ) -> Outcome:
        start = time.monotonic()
        if needs_card and self.device != "cuda":
            outcome = Outcome(name, "not run: needs a card")
        elif shutil.which(str(command[0])) is None:
            outcome = Outcome(name, f"FAILED: {command[0]} is missing")
        else:
            limit = max(1, round(min(seconds, self.deadline - start)))
            done = subprocess.run(
                ["timeout", "-k", "2", str(limit), *map(str, command)],
                cwd=PACK,
                env=self.environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                errors="replace",
            )
            verdict = {0: "passed", 124: "FAILED: out of time"}.get(done.returncode, "FAILED")
            outcome = Outcome(name, verdict, time.monotonic() - start, done.stdout)
        self.outcomes.append(outcome)
        with (self.logs / "gpu-check.log").open("a") as log:
            log.write(f"==== {name}: {outcome.verdict}\n{outcome.output}\n")
        if outcome.verdict.startswith("FAILED"):
            print(f"==== {name}\n{outcome.output[-1500:]}", flush=True)
        return outcome

    def build_module(self) -> bool:
        package = shutil.copytree(PACK / "python/harrow", self.work / "harrow")
        version = tomllib.loads((PACK / "pyproject.toml").read_text())["project"]["version"]
        folders = [
            "include",
            "src",
            "nanobind/include",
            "nanobind/ext/robin_map/include",
            sysconfig.get_path("include"),
        ]
        flags = [
            "-std=c++20",
            "-fPIC",
            "-fvisibility=hidden",
            "-fno-strict-aliasing",
            "-DNDEBUG",
            f'-DHARROW_VERSION="{version}"',
        ]
        flags += [f"-I{PACK / folder}" for folder in folders]
        sources = [*(PACK / "python").glob("*.cpp"), PACK / "nanobind/src/nb_combined.cpp"]
        objects = [self.work / f"{source.stem}.o" for source in sources]
        with ThreadPoolExecutor() as pool:
            for source, target in zip(sources, objects, strict=True):
                pool.submit(
                    self.run, f"compile {source.name}", "c++", *flags, "-c", source, "-o", target
                )
        toolkit = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve().parent.parent
        libraries = ["-Wl,--start-group", *(PACK / "lib").iterdir(), "-Wl,--end-group"]
        libraries += [f"-L{toolkit}/lib64", f"-L{toolkit}/lib", "-lcudart_static"]
        linked = self.run(
            "link", "c++", "-shared", *objects, *libraries, "-o", package / "_core.so"
        )
        return linked.verdict == "passed"

    def pytest(self, *arguments: str) -> list[str]:
        plugins = ["-p", "xdist.plugin", "-p", "pytest_timeout", "-p", "no:cacheprovider"]
        return [
            sys.executable,
            "-m",
            "pytest",
            *plugins,
            "--maxfail=5",
            "--tb=short",
            "tests/regex/cuda",
            *arguments,
        ]

    def tests(self) -> None:
        self.run(
            "device against re and the CPU",
            *self.pytest("-n4", "-k", "not out_of_memory"),
            seconds=200,
        )
        # This one reads the free memory, so it must have the card to itself.
        self.run("out of memory", *self.pytest("-k", "out_of_memory"), needs_card=True)
        self.run("layout views", PACK / "bin/layout_test", needs_card=True)

    def sanitizers(self) -> None:
        with ThreadPoolExecutor() as pool:
            for tool in ("memcheck", "racecheck", "synccheck", "initcheck"):
                command = [
                    "compute-sanitizer",
                    "--tool",
                    tool,
                    "--error-exitcode",
                    "1",
                    "--print-limit",
                    "5",
                ]
                pool.submit(
                    self.run, tool, *command, *self.pytest("-k", SANITIZED_TESTS), needs_card=True
                )

    def stream(self) -> None:
        size: list[object] = (
            [] if self.device == "cuda" else ["--device", "cpu", "-s", "100000", "-n", "3"]
        )
        print(
            self.run(
                "stream",
                PACK / "bin/stream",
                "stream",
                "-o",
                "All",
                *(size or ["--device", "cuda", "-s", 1 << 27, "-n", 20]),
            ).output
        )

    def regex_jobs(self, megabytes: float, *arguments: str) -> list[object]:
        size = megabytes if self.device == "cuda" else 0.14
        return [
            sys.executable,
            "benchmarks/regex/on_device.py",
            "--device",
            self.device,
            "--megabytes",
            size,
            *arguments,
        ]

    def benchmark(self) -> None:
        only = [] if self.device == "cuda" else ["--only", "literal$"]
        print(self.run("regex benchmark", *self.regex_jobs(1000, *only), seconds=240).output)

    def cudf(self) -> None:
        name = "race with cuDF"
        if importlib.util.find_spec("pylibcudf") is None:
            self.outcomes.append(Outcome(name, "not run: cuDF is not installed"))
            return
        print(
            self.run(
                name, sys.executable, "benchmarks/regex/beside_cudf.py", needs_card=True
            ).output
        )

    def ncu(self) -> None:
        report = self.logs / "harrow.ncu-rep"
        jobs = self.regex_jobs(
            256, "--stages", "--only", "contains: literal$|anchored fields|template"
        )
        options = [
            "--nvtx",
            "--clock-control",
            "none",
            "--section",
            "SpeedOfLight",
            "--section",
            "Occupancy",
            "--section",
            "LaunchStats",
        ]
        if self.run(
            "ncu capture", "ncu", *options, "-f", "-o", report, *jobs, needs_card=True
        ).output:
            listed = self.run("ncu report", "ncu", "-i", report, "--csv", "--page", "raw")
            launches = list(csv.DictReader(listed.output.splitlines()))[1:]
            if not any(
                "contains" in str(launch) and "literal" in str(launch) for launch in launches
            ):
                listed.verdict = "FAILED: no launch has Harrow's NVTX ranges"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rehearse", action="store_true", help="use the host simulator, at small sizes"
    )
    parser.add_argument(
        "--logs", type=Path, default=Path("gpu-check-logs"), help="for the log and the report"
    )
    parser.add_argument(
        "--work", type=Path, help="an empty folder in which to leave the built module"
    )
    parser.add_argument("--steps", nargs="*", choices=STEPS, default=STEPS)
    options = parser.parse_args()
    if not (PACK / "nanobind").is_dir():
        parser.error(f"there is no pack at {PACK}: run scripts/gpu-pack first")
    options.logs.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        checker = Checker(
            "simulated" if options.rehearse else "cuda",
            (options.work or Path(temporary)).resolve(),
            options.logs.resolve(),
        )
        card = checker.run(
            "card",
            "nvidia-smi",
            "--query-gpu=name,driver_version",
            "--format=csv,noheader",
            needs_card=True,
        )
        print(card.output or "Rehearsal on the host simulator: no figure below is a GPU's.")
        if not card.verdict.startswith("FAILED") and checker.build_module():
            for step in options.steps:
                getattr(checker, step)()
    for outcome in checker.outcomes:
        last_line = outcome.output.strip().rpartition("\n")[2] if "passed" in outcome.output else ""
        print(f"{outcome.name:32} {outcome.seconds:4.0f} s  {outcome.verdict}  {last_line[:60]}")
    return int(any(outcome.verdict.startswith("FAILED") for outcome in checker.outcomes))


if __name__ == "__main__":
    raise SystemExit(main())
