"""`harrow stream`, as a script would use it."""

import csv
import os
import re
import subprocess

import pytest

ARRAYS = {"Copy": 2, "Mul": 2, "Add": 3, "Triad": 3, "Dot": 2, "Nstream": 4, "Read": 1}
LAYOUTS = ["aos", "soa", "aosoa"]
HEADER = "function,num_times,n_elements,sizeof,max_MB_per_sec,min_runtime,max_runtime,avg_runtime"


@pytest.fixture
def stream(harrow_program):
    def run(arguments, status=0, **environment):
        result = subprocess.run(
            [harrow_program, "stream", *arguments.split()],
            env={**os.environ, **environment},
            capture_output=True,
            text=True,
            timeout=200,
            check=False,
        )
        assert result.returncode == status, result.stderr
        silent, spoken = (
            (result.stdout, result.stderr) if status else (result.stderr, result.stdout)
        )
        assert silent == ""
        return spoken

    return run


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


@pytest.mark.parametrize(
    ("flags", "size", "unit", "unit_bytes"),
    [("", 8, "MB", 10**6), ("--float --mibibytes", 4, "MiB", 2**20)],
)
def test_csv_follows_babelstream(stream, flags, size, unit, unit_bytes):
    text = stream(f"--arraysize 10007 --numtimes 5 --csv {flags}")
    assert text.splitlines()[0] == HEADER.replace("MB", unit)
    rows = rows_of(text)
    assert [row["function"] for row in rows] == list(ARRAYS)
    for row in rows:
        assert (row["num_times"], row["n_elements"], row["sizeof"]) == ("5", "10007", str(size))
        least, mean, greatest = (float(row[f"{kind}_runtime"]) for kind in ("min", "avg", "max"))
        assert 0 < least <= mean <= greatest
        moved = ARRAYS[row["function"]] * 10007 * size / unit_bytes
        assert float(row[f"max_{unit}_per_sec"]) == pytest.approx(moved / least, rel=1e-5)


def test_the_defaults_are_babelstreams(stream):
    assert rows_of(stream("-s 64 --csv"))[0]["num_times"] == "100"
    text = stream("-n 2 -o Read")
    assert "Precision: double\nArray size: 268.4 MB (=0.3 GB)\nTotal size: 805.3 MB" in text
    assert re.search(r"^Function +MB/s +Min \(sec\) +Max +Average\nRead +\d+\.\d{3} ", text, re.M)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "flags",
    [
        "-s 1 --threads 3",
        "-s 300001 --threads 3 --float --stores streaming",
        "-s 300001 --threads 1 --simd baseline",
    ],
)
def test_awkward_sizes_validate(stream, layout, flags):
    assert f"Harrow layout views, {layout}\n" in stream(f"-n 4 --layout {layout} {flags}")


@pytest.mark.parametrize("flags", ["-n 3000 --float", "-n 20000", "-n 20000 --float -o Nstream"])
def test_many_repetitions_validate(stream, flags):
    assert "Nstream" in stream(f"-s 70 --threads 1 {flags}")


@pytest.mark.parametrize(
    ("name", "kernels"),
    [*((name, [name]) for name in ARRAYS), ("triad", ["Triad"]), ("Classic", list(ARRAYS)[:5])],
)
def test_only(stream, name, kernels):
    assert [row["function"] for row in rows_of(stream(f"-s 99 -n 2 --csv -o {name}"))] == kernels


def test_compare_covers_each_layout_in_cache_and_in_memory(stream):
    text = stream("--compare --csv -s 100003 -n 2 -o Copy --threads 1")
    assert text.splitlines()[0] == "function,layout,n_elements,view_MB_per_sec,raw_MB_per_sec"
    rows = rows_of(text)
    in_cache = int(rows[0]["n_elements"])
    assert in_cache < 100003
    assert [(int(row["n_elements"]), row["layout"], row["function"]) for row in rows] == [
        (size, layout, "Copy") for size in (in_cache, 100003) for layout in LAYOUTS
    ]
    assert all(float(row["view_MB_per_sec"]) > 0 < float(row["raw_MB_per_sec"]) for row in rows)


def test_compare_prints_the_ratios(stream):
    text = stream("--compare -s 5000 -n 2 -o Triad --layout aosoa --threads 1")
    cells = re.findall(r"^Triad +(\w+) +\d+ +(\d+) +(\d+) +([\d.]+)$", text, re.M)
    assert [cell[0] for cell in cells] == ["aosoa", "aosoa"]
    first, second = ratios = [float(cell[3]) for cell in cells]
    assert ratios == pytest.approx([int(view) / int(raw) for _, view, raw, _ in cells], rel=0.02)
    mean, lowest = re.search(r"geometric mean ([\d.]+), lowest ([\d.]+)", text).groups()
    assert float(mean) == pytest.approx((first * second) ** 0.5, rel=0.02)
    assert float(lowest) == min(ratios)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-s 0", "--arraysize takes a whole number from 1"),
        ("--arraysize=-5", "not '-5'"),
        ("-s 1e6", "not '1e6'"),
        ("-s 99999999999999999999", "--arraysize takes"),
        ("-s 1000000000000000", "need 24000000.0 GB, but only"),
        ("-s 18446744073709551615 --compare", "choose a smaller --arraysize"),
        ("-n 1", "--numtimes takes a whole number from 2"),
        ("-o Scale", "one of All, Classic, Copy"),
        ("--layout tiles", "one of aos, soa, aosoa, not 'tiles'"),
        ("--device tpu", "cpu, cuda or cuda:N"),
        ("--device cuda:x", "not 'x'"),
        ("--threads 99999", "--threads takes"),
        ("--fast", "--fast"),
    ],
)
def test_bad_options_are_named(stream, arguments, message):
    assert message in stream(arguments, status=2)


def test_without_a_gpu_cuda_is_an_error(stream):
    assert "CUDA is not available: " in stream("--device cuda", status=2, CUDA_VISIBLE_DEVICES="")
    listing = stream("--list", CUDA_VISIBLE_DEVICES="")
    assert re.fullmatch(r"cpu: .+\nCUDA is not available: .+\n", listing)


@pytest.mark.parametrize("flags", ["--compare", "--float"])
def test_cuda_validates(stream, flags):
    if "cuda:0" not in stream("--list"):
        pytest.skip("no CUDA device")
    rows = rows_of(stream(f"--device cuda --csv -s 1000003 -n 3 {flags}"))
    assert {row["function"] for row in rows} == set(ARRAYS)
