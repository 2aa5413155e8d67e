import re

import pytest

from layout import toolchain


@pytest.mark.slow
@pytest.mark.unsanitized
def test_no_kernel_but_those_that_backtrack_or_count_uses_local_memory(tmp_path):
    source = toolchain.ROOT / "src"
    options = [
        "-O3",
        "-DNDEBUG",
        "-arch=sm_90",
        "--expt-relaxed-constexpr",
        "-Xptxas=-v",
        f"-I{source}",
    ]
    done = toolchain.compile_with(
        "nvcc",
        *options,
        "-cubin",
        source / "regex/cuda/runtime/cuda_backend.cu",
        "-o",
        tmp_path / "kernels",
    )
    assert done.returncode == 0, done.stderr
    frames = re.findall(r"properties for (_ZN6harrow\w+)\s+(\d+) bytes stack frame", done.stderr)
    assert len(frames) > 20
    assert [
        name
        for name, size in frames
        if size != "0"
        and not re.search("Backtrack|Count(Rows|edSearch|Step|sAhead)|MatchSet", name)
    ] == []
    assert any("Backtrack" in name and size != "0" for name, size in frames)
