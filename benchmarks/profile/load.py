"""Times `harrow profile` on large synthetic files, at one size and at ten times that.

Usage: PYTHONPATH=tests .venv/bin/python benchmarks/profile/load.py [HARROW_PROGRAM]
"""

import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from support.profile_files import API, DURATION, GPU, HEADER, HOST, Launch, Profile, report

COUNTERS = [DURATION] + [f"unit{i % 20}__events{i}.sum" for i in range(999)]
OUTPUTS = {"Load": "--metadata", "Tree": "--format=tree", "JSON": "--format=json"}
Arguments = list[str | Path]


def kernel_name(index: int) -> str:
    policy = ", ".join(f"library::policy::Step<{step}ul, true>" for step in range(8))
    body = f"app::Solver{index}::run(app::Variant)::{{lambda(long)#1}}"
    return f"void library::forall<{policy}, {body}>({body}, long)"


def profile_of(kernels: int, ranks: int, seed: int = 0) -> bytes:
    numbers = random.Random(seed)
    profile = Profile(variant=seed % 2, size=2 ** (1 + seed % 10))
    for index in range(kernels):
        path, kernel = ["main", f"phase{index % 10}", f"region{index}", API], kernel_name(index)
        for rank in range(ranks):
            profile.add(path, {"mpi.rank": rank, HOST: round(numbers.random(), 6)})
            profile.add(path, {"mpi.rank": rank, GPU: round(numbers.random(), 6)}, kernel)
    return bytes(profile)


def big_report(folder: Path, scale: int) -> Arguments:
    metrics = {name: float(index + 1) for index, name in enumerate(COUNTERS)}
    launches = [Launch(f"kernel{i}", nvtx=f"main region{i}", metrics=metrics) for i in range(100)]
    blocks = report(launches).removeprefix(HEADER)
    (folder / "big.ncu-rep").write_bytes(HEADER + blocks * 25 * scale)
    return [folder / "big.ncu-rep"]


def big_profile(folder: Path, scale: int) -> Arguments:
    (folder / "big.cali").write_bytes(profile_of(2000, 140 * scale))
    return [folder / "big.cali"]


def many_profiles(folder: Path, scale: int) -> Arguments:
    texts = [profile_of(100, 1, seed) for seed in range(50)]
    for index in range(1000 * scale):
        (folder / f"{index}.cali").write_bytes(texts[index % 50])
    return [folder]


def big_join(folder: Path, scale: int) -> Arguments:
    count = 2000 * scale
    (folder / "run.cali").write_bytes(profile_of(count, 1))
    stacks = (f"main phase{i % 10} region{i}" for i in range(count))
    launches = (Launch(f"_Z{i}", kernel_name(i), stack) for i, stack in enumerate(stacks))
    (folder / "run.ncu-rep").write_bytes(report(launches))
    return [folder / "run.cali", "--strict", "--ncu", folder / "run.ncu-rep"]


def best_times(command: Arguments, repeats: int) -> tuple[float, float]:
    """The least wall time and the least CPU time of a few runs."""

    def cpu_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    walls, cpus = [], []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), cpu_seconds()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        walls.append(time.perf_counter() - wall)
        cpus.append(cpu_seconds() - cpu)
    return min(walls), min(cpus)


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else Path(sys.executable).with_name("harrow")
    cases: list[Callable[[Path, int], Arguments]] = [
        big_report,
        big_profile,
        many_profiles,
        big_join,
    ]
    print(f"{'Case':16}{'MB':>8}" + "".join(f"{name + ': wall':>12}{'CPU':>8}" for name in OUTPUTS))
    for make in cases:
        for scale in (1, 10):
            with tempfile.TemporaryDirectory() as name:
                command = [program, "profile", *make(Path(name), scale)]
                megabytes = sum(file.stat().st_size for file in Path(name).iterdir()) / 1e6
                repeats = 9 if scale == 1 else 2
                times = [best_times([*command, option], repeats) for option in OUTPUTS.values()]
            figures = "".join(f"{wall:12.2f}{cpu:8.2f}" for wall, cpu in times)
            print(f"{make.__name__:16}{megabytes:8.0f}{figures}", flush=True)
    with tempfile.TemporaryDirectory() as name:
        command = [program, "profile", *many_profiles(Path(name), 1)]
        for options in (["--group-by=variant", "--compare"], ["--model=size"]):
            wall, cpu = best_times([*command, *options], 9)
            print(f"many_profiles {' '.join(options)}: {wall:.2f} wall, {cpu:.2f} CPU")


if __name__ == "__main__":
    main()
