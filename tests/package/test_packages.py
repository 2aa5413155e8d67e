"""What `make dist` and `pip install` give, used outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest

ROOT = Path(__file__).parents[2]
SYSTEM_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so")

pytestmark = [pytest.mark.slow, pytest.mark.unsanitized, pytest.mark.timeout(1500)]


@pytest.fixture
def run(harrow_program, tmp_path):
    # With the tested build's compiler and options, ccache has the objects already.
    cache = (harrow_program.parent / "CMakeCache.txt").read_text()
    setting = dict(re.findall(r"^(\w+):\w+=(.*)", cache, re.M))
    options = " ".join(f"-D{name}={setting[name]}" for name in ["HARROW_CUDA", "HARROW_WERROR"])
    environment = os.environ | {"CXX": setting["CMAKE_CXX_COMPILER"], "CMAKE_ARGS": options}
    environment.pop("PYTHONPATH", None)

    def run(*command):
        return subprocess.run(
            command, cwd=tmp_path, env=environment, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    yield run
    shutil.rmtree(tmp_path)


def check_program(run, program, folder):
    """It parses a log to Parquet."""
    log = ROOT / "examples/access.log"
    run(program, "extract", "--grok", '" %{INT:status:int}', log, "-o", folder / "log.parquet")
    assert pq.read_table(folder / "log.parquet")["status"].to_pylist()[-2:] == [502, 303]


def check_libraries(run, binary, folder):
    """Beyond those of C and C++, it loads only what came with it."""
    loaded = re.findall(r"(\S+) => (.+?)(?: \(0x|\n)", run("ldd", binary))
    bundled = [path for name, path in loaded if not SYSTEM_LIBRARY.match(name)]
    assert [path for path in bundled if not Path(path).resolve().is_relative_to(folder)] == []


def check_installation(run, requirement, folder):
    run(sys.executable, "-m", "venv", "--without-pip", "fresh")
    run(sys.executable, "-m", "pip", "--python", "fresh", "install", "--no-compile", requirement)
    assert "0 failed" in run("fresh/bin/python", "-m", "doctest", "-v", ROOT / "README.md")
    check_program(run, "fresh/bin/harrow", folder)
    (package,) = folder.glob("fresh/lib/*/site-packages/harrow")
    for binary in [
        package / "bin/harrow",
        *package.glob("_core.*so"),
        package / "harrow.duckdb_extension",
    ]:
        check_libraries(run, binary, package)
    run(sys.executable, "-m", "pip", "--python", "fresh", "install", "--no-compile", "duckdb")
    query = "import harrow; print(harrow.duckdb.connect().sql(\"SELECT harrow_count('a', 'a')\"))"
    assert " 1 " in run("fresh/bin/python", "-c", query)


def test_the_wheel_and_the_archive(run, tmp_path):
    run(ROOT / "scripts/dist", "dist")
    assert list(tmp_path.glob("dist/harrow_regex-*.tar.gz"))
    (wheel,) = tmp_path.glob("dist/*manylinux*.whl")
    check_installation(run, wheel, tmp_path)

    (archive,) = tmp_path.glob("dist/harrow-*.tar.gz")
    with tarfile.open(archive) as file:
        file.extractall(tmp_path / "moved here", filter="data")
    (program,) = tmp_path.glob("moved here/*/bin/harrow")
    check_program(run, program, tmp_path)
    check_libraries(run, program, program.parents[1])
    assert list(program.parents[1].glob("licenses/libarrow/NOTICE*"))


def test_pip_install_from_git(run, tmp_path):
    # A repository of the files as they are now, committed or not.
    run("git", "init", "--quiet", "repository")
    git = ["git", f"--git-dir={tmp_path}/repository/.git", f"--work-tree={ROOT}"]
    run(*git, "add", "--all")
    run(
        *git, "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "all"
    )
    check_installation(run, f"git+file://{tmp_path}/repository", tmp_path)
