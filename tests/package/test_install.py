"""The installed libraries, as other CMake projects use them."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROJECT = """
cmake_minimum_required(VERSION 3.22)
project(user CXX)
find_package(Harrow REQUIRED COMPONENTS {library})
add_executable(user user.cpp)
target_link_libraries(user PRIVATE Harrow::{library})
"""


def first_program_in(page):
    blocks = re.findall(r"```cpp\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)
    return next(block for block in blocks if "int main" in block)


# A program for each library, and what it prints. Harrow::profile is in profile/test_manual.py.
USERS = {
    "regex": (first_program_in("cpp.md"), "rye weighs 12\noat weighs 300\n"),
    "layout": (first_program_in("layout.md"), ""),  # its exit status is its check
}


@pytest.mark.unsanitized
@pytest.mark.parametrize("library", USERS)
def test_find_package(harrow_program, tmp_path, library):
    def run(*command):
        return subprocess.run(
            command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    source, output = USERS[library]
    (tmp_path / "user.cpp").write_text(source)
    (tmp_path / "CMakeLists.txt").write_text(PROJECT.format(library=library))
    run("cmake", "--install", harrow_program.parent, "--prefix", "prefix")
    run("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix")
    run("cmake", "--build", "build")
    assert run("build/user") == output
    assert run("prefix/bin/harrow", "--version").startswith("harrow ")


@pytest.mark.parametrize(
    ("compiler", "says"),
    [(None, "none was found. Install g++ 12"), ("g++ -nostdinc++", "lacks. Install g++ 12")],
)
def test_a_missing_compiler_is_named(tmp_path, compiler, says):
    cmake, ninja = shutil.which("cmake"), shutil.which("ninja")
    environment = {"CXX": compiler, "PATH": os.environ["PATH"]} if compiler else {"PATH": tmp_path}
    command = [cmake, "-G", "Ninja", f"-DCMAKE_MAKE_PROGRAM={ninja}", "-S", ROOT, "-B", tmp_path]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert says in " ".join(done.stderr.split())


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["-DHARROW_PYTHON=ON", "-DPython_INCLUDE_DIR=/"], "Install python3-dev"),
        (["-DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON"], "(Debian: libhwy-dev), or install git"),
    ],
)
def test_missing_headers_are_named(tmp_path, options, says):
    command = ["cmake", "-S", ROOT, "-B", tmp_path, "-DCMAKE_DISABLE_FIND_PACKAGE_Git=ON", *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert says in " ".join(done.stderr.split())
