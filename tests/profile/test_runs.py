import statistics

import pytest

import harrow
from support.profile_files import DURATION, HOST, Launch, Profile, report

RUNS = [("base", 8, 1.0), ("base", 16, 2.0), ("base", 128, 6.0), ("tuned", 8, 1.5)]


@pytest.fixture
def runs(save):
    for index, (variant, size, seconds) in enumerate(RUNS):
        profile = Profile(variant=variant, size=f"{size:f}", version=f"2.1{'0' * (index % 2)}")
        profile.add("main solve", {HOST: seconds}).add(f"main {variant}/only", {HOST: 1.0})
        save(f"runs/{index}.cali", profile)
    return harrow.profile.load("runs")


def positions(runs):
    return [int(name[5]) for name in runs.metadata()["file"].to_pylist()]


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("variant=base", [0, 1, 2]),
        ("variant != b*", [3]),
        ("size=8", [0, 3]),
        ("size>16", [2]),
        ("size<=16", [0, 1, 3]),
        ("version=2.1", [0, 2]),
        ("file=*1.cali", [1]),
        ("variant=none", []),
    ],
)
def test_where(runs, condition, kept):
    assert positions(runs.where(condition)) == kept


def test_other_ways_to_choose_runs(runs):
    assert positions(runs.where("size>8", variant="base")) == [1, 2]
    assert positions(runs.filter(lambda run: run["variant"] == "tuned")) == [3]
    assert [positions(each) for each in runs[1::2]] == [[1], [3]]
    groups = runs.group_by("variant")
    assert {key: positions(group) for key, group in groups.items()} == {
        "base": [0, 1, 2],
        "tuned": [3],
    }
    assert ("tuned", "2.10") in runs.group_by(["variant", "version"])


@pytest.mark.parametrize(
    ("path", "kept"),
    [
        ("b", ["a b", "a b c", "a b c b", "b"]),
        ("/b", ["b"]),
        ("/a/*/c", ["a b c", "a b c b"]),
        ("/a/**/c/b", ["a b c b"]),
        ("x\\/?", ["a x/y"]),
        ("c/a", []),
    ],
)
def test_select(load, column, path, kept):
    profile = Profile().add("a b c b", {HOST: 1.0}).add("a x/y", {HOST: 1.0}).add("b", {HOST: 1.0})
    assert list(column(load(profile).select(path).nodes(), "profile")) == kept


def test_statistics_on_the_united_tree(runs, column):
    table = runs.statistics("time")
    seconds = [run[2] for run in RUNS]
    figures = [
        column(table, name)["main solve"] for name in ("mean", "median", "min", "max", "std")
    ]
    assert figures == pytest.approx([2.625, 1.75, 1, 6, statistics.stdev(seconds)])
    assert column(table, "runs") == {"main solve": 4, "main base/only": 3, "main tuned/only": 1}
    grouped = runs.select("solve").statistics("time", by="variant")
    assert grouped.select(["variant", "mean", "std"]).to_pydict() == {
        "variant": ["base", "tuned"],
        "mean": [3, 1.5],
        "std": [pytest.approx(7**0.5), None],
    }


def test_compare(runs, column, command):
    table = runs.where(variant="base").compare(harrow.profile.load("runs/3.cali"), "time")
    assert column(table, "ratio") == {"main solve": 0.5}
    assert column(table, "difference") == {"main solve": -1.5}
    assert column(table, "other") == {"main solve": 1.5, "main tuned/only": 1}
    result = command.json("runs", "--group-by", "variant", "--compare", "-m", "time")
    assert result["comparison"] == table.to_pylist()
    two = command("profile", "runs", "--where", "size=8", "--compare", "--select", "solve")
    assert two.splitlines()[0] == "A: runs/0.cali; B: runs/3.cali"
    assert two.split()[-6:] == ["solve", "1.00", "s", "1.50", "s", "1.50×"]


@pytest.mark.parametrize(
    ("profiles", "reports", "durations"),
    [
        (["a.cali", "b.cali"], ["1.ncu-rep", "2.ncu-rep"], [1, 2]),
        (["a.cali", "b.cali"], ["r/b.ncu-rep", "r/a.ncu-rep"], [2, 1]),
        (["a/p.cali", "b/p.cali"], ["b/r.ncu-rep", "a/r.ncu-rep"], [2, 1]),
        (["a.cali", "b.cali"], ["b.ncu-rep"], [None, 1]),
    ],
)
@pytest.mark.filterwarnings("ignore:.*by name, not by order")
def test_reports_are_paired_with_their_profiles(save, profiles, reports, durations):
    for name in profiles:
        save(name, Profile().kernel("", "k"))
    for index, name in enumerate(reports):
        save(name, report([Launch("k", metrics={DURATION: index + 1.0})]))
    kernels = harrow.profile.load(profiles, reports).select("k").nodes(DURATION)
    assert kernels[DURATION].to_pylist() == durations


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("--ncu some.ncu-rep", "cannot pair 1 report with 4 profiles"),
        ("--where colour=red", "no run has the metadata 'colour'; the first has file, origin"),
        ("--where variant", "'variant' is not a condition"),
        ("--where size>big", "> needs a number"),
        ("--where size=9", "no run is left where size=9"),
        ("--select nothing", "no node is on the call path 'nothing'"),
        ("-m nothing", "no metric is called 'nothing'"),
        ("--compare", "needs two runs, not 4"),
        ("--compare --group-by size", "needs two groups, not 3"),
        ("--launches", "no launches without a report"),
        ("--format xml", "unknown format 'xml'"),
        ("--stats --metadata", "excludes"),
        ("missing.cali", "missing.cali: No such file"),
    ],
)
def test_errors(runs, command, arguments, problem):
    assert problem in command("profile", "runs", *arguments.split(), status=2)
