import gzip
import math
import struct

import pytest

import harrow
from support.profile_files import (
    DURATION,
    HEADER,
    Launch,
    Profile,
    block,
    compressed,
    framed,
    message,
    report,
)

METRICS = {
    DURATION: 1500.0,
    "launch__grid_size": 128,
    "launch__function_pcs": 2**64 - 1,
    "device__attribute_display_name": "Synthetic GPU",
    "lts__t_sector_hit_rate.pct": math.nan,
}
REPORT = report(
    [Launch("_Z1kPf", "k(float *)", "main step", METRICS), Launch("plain_c", "", "", METRICS)]
)


@pytest.mark.parametrize("contents", [REPORT, compressed(REPORT)], ids=["plain", "compressed"])
def test_launches(command, save, contents):
    result = command.json(save("any.name", contents), "--launches")
    first, second = result["launches"]
    assert first == {
        "profile": 0,
        "launch": 0,
        "mangled": "_Z1kPf",
        "demangled": "k(float *)",
        "nvtx": ["main", "step"],
        "grid": [64, 2, 1],
        "block": [128, 1, 1],
        "metrics": {**METRICS, "lts__t_sector_hit_rate.pct": None},
    }
    assert (second["demangled"], second["nvtx"]) == ("plain_c", [])
    assert result["units"] == {DURATION: "ns", "lts__t_sector_hit_rate.pct": "%"}


def test_a_report_alone_is_a_tree_or_a_list(load, column):
    runs = load(REPORT)
    assert column(runs.nodes(), DURATION) == {"main step k(float *)": 1500, "plain_c": 1500}
    assert runs.metadata().select(["ncu.device", "ncu.version"]).to_pylist() == [
        {"ncu.device": "Synthetic GPU", "ncu.version": "0.1"}
    ]
    assert runs.launches()["launch__function_pcs"].to_pylist() == [2**64 - 1] * 2
    flat = load(report(Launch(name, nvtx=None) for name in "aba"))
    assert column(flat.nodes(), "launches") == {"a": [0, 2], "b": [1]}


@pytest.mark.parametrize(
    ("name", "unit"),
    [
        ("dram__bytes_read.sum", "byte"),
        ("dram__bytes.sum.per_second", "byte/s"),
        ("dram__bytes.sum.peak_sustained", "byte/cycle"),
        ("sm__cycles_elapsed.avg.per_second", "hz"),
        ("sm__throughput.avg.pct_of_peak_sustained_elapsed", "%"),
        ("sm__warps_active.avg.per_cycle_active", "warp"),
        ("SM_A.Triage.sm__inst_executed.avg.per_cycle_active", "inst/cycle"),
        ("launch__shared_mem_per_block_static", "byte/block"),
        ("device__attribute_max_warps_per_scheduler", None),
    ],
)
def test_units(load, name, unit):
    field = load(report([Launch("k", metrics={name: 1})])).launches().schema.field(name)
    assert field.metadata == (unit and {b"unit": unit.encode()})


def test_what_is_unknown_is_skipped_and_a_repeated_metric_is_the_later(save):
    again = message((13, message((1, 0), (2, message((3, 7.0))), (3, b"instances"))))
    launch = Launch("k", extra=message((99, 1), (98, b"new"), (5, 1), (97, 0.5)) + again)
    payload = [b"a module", launch.encode({}), b"a range", b"a newer kind of result"]
    names = (4, message((1, DURATION)))
    save("new", HEADER + block(payload, (1, 1), (2, 1), (7, 1), (50, 1), names))
    with pytest.warns(harrow.profile.ProfileWarning, match="left out 1 result of whole ranges"):
        assert harrow.profile.load("new").launches()[DURATION].to_pylist() == [7.0]


@pytest.mark.parametrize("contents", [REPORT, compressed(REPORT)], ids=["plain", "compressed"])
def test_every_truncation_is_an_error(load, contents):
    for size in range(len(contents)):
        with pytest.raises(ValueError, match=r"^input.*: (offset|line) \d+: "):
            load(contents[:size])


@pytest.mark.parametrize(
    ("contents", "problem"),
    [
        (b"", "offset 0: the file is empty"),
        (HEADER + struct.pack("<I", 2**32 - 1), "offset 10: .* 4294967295 bytes should follow"),
        (HEADER + framed(message((5, 2**63))), "offset 10: .* bytes should follow"),
        (HEADER + framed(message((2, 2**60))), "offset 24: truncated"),
        (HEADER + framed(b"\xff\xff"), "offset 10: corrupt"),
        (b"NVR\0" + framed(message((1, 6))), "offset 4: .* version 6"),
        (compressed(REPORT) + b"rubbish!", r"offset \d+: corrupt Zstandard data"),
        (gzip.compress(REPORT, mtime=0), "offset 0: it is compressed by gzip"),
        (b"version https://git-lfs.github.com/spec/v1\n", "offset 0: it is a Git LFS pointer"),
        (b'{"data": []}', "line 1: it has no 'nodes': .* json-split"),
        (b"a,b\n1,2\n", "line 1: not a Caliper profile"),
    ],
)
def test_bad_files(load, contents, problem):
    with pytest.raises(ValueError, match=f"^input: {problem}"):
        load(contents)


def test_decompression_has_a_cap(load, command):
    assert len(load(compressed(REPORT), max_decompressed_bytes=len(REPORT))) == 1
    with pytest.raises(harrow.LimitError, match=f"past the limit of {len(REPORT) - 1} bytes"):
        load(compressed(REPORT), max_decompressed_bytes=len(REPORT) - 1)
    assert "limit of 9 bytes" in command("profile", "input", "--max-decompressed-bytes=9", status=2)


def test_files_in_the_wrong_place(load):
    profile = Profile().kernel("main", "k")
    with pytest.raises(ValueError, match=r"^report: .*this is a Caliper profile"):
        load(profile, profile)
    with pytest.raises(ValueError, match=r"^input: this is a report"):
        load(REPORT, REPORT)
    with pytest.raises(FileNotFoundError):
        harrow.profile.load("missing.cali")
