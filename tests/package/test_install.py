"""The installed library, as another CMake project uses it."""

import subprocess
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/requests.cpp"
PROJECT = f"""
cmake_minimum_required(VERSION 3.22)
project(user CXX)
find_package(Harrow REQUIRED COMPONENTS regex)
add_executable(user "{EXAMPLE}")
target_link_libraries(user PRIVATE Harrow::regex)
"""


@pytest.mark.unsanitized
def test_find_package(harrow_program, tmp_path):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE).stdout

    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    run("cmake", "--install", harrow_program.parent, "--prefix", "prefix")
    run("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix")
    run("cmake", "--build", "build")
    assert run("build/user") == b"/catalog by GET\n/basket by POST\n"
    assert run("prefix/bin/harrow", "--version").startswith(b"harrow ")
