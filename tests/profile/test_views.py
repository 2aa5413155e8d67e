import csv
import json
import re
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import harrow
from support.profile_files import API, DURATION, GPU, HOST, Launch, Profile, report

KERNEL = "void lib::forall<lib::Policy<128ul>, app::Solver::step(int)::{{lambda(long)#{}}}>(long)"


@pytest.fixture
def files(save):
    profile = Profile(cluster="test").add("main", {HOST: 1.5}).add("main io", {HOST: 0.002})
    profile.kernel("main", KERNEL.format(1), 0.25).kernel("main", KERNEL.format(2), 2e-5)
    launches = report([Launch("symbol", KERNEL.format(1), "main")] * 2)
    return [save("run.cali", profile), "--ncu", save("run.ncu-rep", launches)]


def test_tree(command, files):
    assert command("profile", *files).splitlines() == [
        "run.cali with run.ncu-rep",
        "                                   time  time (gpu)  duration  launches",
        "                                  (inc)       (inc)     (inc)     (inc)",
        "(whole run)                      1.50 s      250 ms   2.00 µs         2",
        "└ main                           1.50 s      250 ms   2.00 µs         2",
        "  ├ io                          2.00 ms",
        "  └ cudaLaunchKernel                         250 ms   2.00 µs         2",
        "    ├ forall<…Solver::step λ1>               250 ms   2.00 µs         2",
        "    └ forall<…Solver::step λ2>              20.0 µs",
    ]


def test_tree_options(command, files):
    coloured = command("profile", *files, "--color", "always")
    assert "\x1b[31m" in coloured
    assert re.sub(r"\x1b\[\d+m", "", coloured).split() == command("profile", *files).split()
    assert KERNEL.format(2) in command("profile", *files, "--full-names")
    exclusive = command("profile", *files, "--exclusive", "--select", "main")
    assert re.search(r"^main +1.50 s$", exclusive, re.MULTILINE)


def test_long_names_are_cut_to_the_width_and_stay_apart(load):
    profile = Profile()
    for parameter in ("int", "long"):
        profile.kernel("", f"void k<{'Long, ' * 99}Last>({parameter})")
    lines = load(profile).tree(GPU, width=80).splitlines()
    assert max(map(len, lines)) == 80
    assert "Last>  " in lines[-2]
    assert "Last> (2)" in lines[-1]


def test_json(command, files):
    result = command.json(*files)
    assert result["profiles"][0]["file"] == "run.cali"
    assert result["profiles"][0]["metadata"]["cluster"] == "test"
    assert result["nodes"][3] == {
        "profile": 0,
        "path": ["main", API],
        "kernel": KERNEL.format(1),
        "launches": [0, 1],
        "inexact": False,
        "metrics": {GPU: 0.25, "harrow.launches": 2, DURATION: 2000},
        "inclusive": {GPU: 0.25, "harrow.launches": 2, DURATION: 2000},
    }


@pytest.mark.parametrize("subject", ["nodes", "launches", "metadata", "unmatched", "stats"])
def test_parquet_and_csv_hold_the_python_tables(command, files, subject):
    runs = harrow.profile.load(files[0], files[2])
    table = getattr(runs, subject.replace("stats", "statistics"))()
    table.validate(full=True)
    for name in ("out.parquet", "out.csv"):
        command("profile", *files, *([] if subject == "nodes" else [f"--{subject}"]), "-o", name)
    assert pq.read_table("out.parquet").to_pylist() == table.to_pylist()
    header, *rows = csv.reader(Path("out.csv").read_text().splitlines())
    assert (header, len(rows)) == (table.column_names, table.num_rows)


def test_names_stay_text(command, save):
    name = '\x1b[2J\x9b"a\\b\n=1+1\udcff'
    profile = Profile(**{name: name}).add([name], {name + ".duration": 1.0}, kernel=name)
    launches = report([Launch(name, nvtx=[name]), Launch(name + "2", nvtx=[name])])
    files = [save("\x1b\udcff.cali", profile), "--ncu", save("r", launches)]
    for options in (
        [],
        ["--why=1"],
        ["--stats"],
        ["--metadata"],
        ["--unmatched"],
        ["--format=json"],
    ):
        assert not re.search("[\x1b\x9b]", command("profile", *files, *options) + command.errors)
    assert "\x1b" not in command("profile", *files, "--strict", status=2)
    kept = name.replace("\udcff", "\\xff")
    assert command.json(*files)["nodes"][1]["kernel"] == kept
    command("profile", *files, "-o", "out.csv")
    with Path("out.csv").open(newline="") as file:
        row = list(csv.DictReader(file))[1]
    assert (json.loads(row["path"]), row["kernel"]) == ([kept], kept)
