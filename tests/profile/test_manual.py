"""docs/profile.md, on a synthetic program. Its pictures are pages of these same files."""

import doctest
import math
import random
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from support.profile_files import API, DURATION, HOST, Launch, Profile, report

MANUAL = (Path(__file__).parents[2] / "docs/profile.md").read_text()

# Region, function, lambda, microseconds a launch, megabytes and millions of additions.
KERNELS = [
    ("main setup", "Grid::fill", 1, 140, 268, 17),
    ("main step flux", "Solver::flux", 1, 910, 805, 9400),
    ("main step flux", "Solver::flux", 2, 380, 537, 1100),
    ("main step update", "Solver::update", 1, 290, 805, 130),
    ("main step halo", "Grid::pack", 1, 45, 17, 2),
]
DEVICE = {
    "dram__bytes.sum.peak_sustained": 1280.0,
    "dram__cycles_elapsed.avg.per_second": 2.5e9,
    "sm__sass_thread_inst_executed_op_ffma_pred_on.sum.peak_sustained": 16384.0,
    "sm__cycles_elapsed.avg.per_second": 1.6e9,
}


def save_many_runs(save):
    noise = random.Random(1)

    def run(ranks, slowdown=1.0):
        profile = Profile(**{"mpi.world.size": ranks})
        seconds = {
            "main setup": 0.4 + 0.002 * ranks,
            "main flux": 9,
            "main halo": 1.2 * slowdown,
            "main reduce": 0.3 * math.log2(ranks),
        }
        for path, mean in seconds.items():
            profile.add(path, {HOST: mean * (0.98 + 0.04 * noise.random())})
        return profile

    for index in range(6):
        save(f"main/{index}.cali", run(64))
        save(f"branch/{index}.cali", run(64, slowdown=1.25))
    for ranks in (8, 27, 64, 216, 512, 1000):
        for index in range(3):
            save(f"scaling/{ranks}_{index}.cali", run(ranks))


@pytest.fixture
def _example(save):
    save_many_runs(save)
    profile, launches = Profile(variant="base"), []
    for region, function, number, microseconds, megabytes, additions in KERNELS:
        count = 1 if "setup" in region else 20
        profile.add(f"{region} {API}", {HOST: count * 6e-6})
        profile.add(region, {HOST: count * microseconds * 1e-6})
        name = f"void forall<{function}()::{{lambda(int)#{number}}}>(int)"
        profile.kernel(region, name, count * microseconds * 1e-6)
        metrics = {
            DURATION: microseconds * 1e3,
            "dram__bytes.sum": megabytes * 10**6,
            "smsp__sass_thread_inst_executed_op_fadd_pred_on.sum": additions * 10**6,
            **DEVICE,
        }
        reported = f"void forall<{function}()::[lambda(int) (instance {number})]>(int)"
        scope = "".join(f"{len(part)}{part}" for part in function.split("::"))
        symbol = f"_Z6forallIZN{scope}EvEUliE{'_' if number == 1 else '0_'}Evi"
        launches += [Launch(symbol, reported, region, metrics)] * count
    save("run.cali", profile)
    save("run.ncu-rep", report(launches))


def blocks(language):
    found = re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)
    assert found
    return found


@pytest.mark.usefixtures("_example")
def test_commands_print_what_is_shown(command):
    for block in blocks("console"):
        line, output = block.split("\n", 1)
        arguments = shlex.split(line.removeprefix("$ harrow"))
        assert (
            command(*arguments, status=int("--fail-if-slower" in line)) + command.errors == output
        )


@pytest.mark.usefixtures("_example")
def test_python():
    example = doctest.DocTestParser().get_doctest("".join(blocks("python")), {}, "profile", None, 0)
    assert doctest.DocTestRunner().run(example).failed == 0


@pytest.mark.unsanitized
@pytest.mark.usefixtures("_example")
def test_the_installed_library_needs_no_highway(harrow_program, save):
    def run(*command):
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    save("user.cpp", blocks("cpp")[0])
    save(
        "CMakeLists.txt", "project(user CXX)\nadd_executable(user user.cpp)\n" + blocks("cmake")[0]
    )
    run("cmake", "--install", harrow_program.parent, "--prefix", "prefix")
    settings = [f"-DCMAKE_PREFIX_PATH={Path.cwd()}/prefix", "-DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON"]
    run("cmake", "-G", "Ninja", "-B", "build", "-Wno-dev", *settings)
    run("cmake", "--build", "build")
    assert "forall<…Solver::flux λ2>" in run("build/user")
    assert "arrow" not in run("ldd", "build/user")
