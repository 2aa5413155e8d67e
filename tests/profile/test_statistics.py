"""What many runs say together: spread, correlation, slowdowns and time series."""

import math
import random
import statistics

import numpy as np
import pytest

import harrow
from support.profile_files import HOST, Profile, json_split

TIMES = [3.0, 1.0, 4.0, 1.5, 9.0]


@pytest.fixture
def runs(save):
    for index, seconds in enumerate(TIMES):
        profile = Profile(trial=index).add("main", {HOST: 1.0})
        profile.add("main solve", {HOST: seconds, "bytes": int(seconds**3)})
        save(f"runs/{index}.cali", profile.add("main rare", {HOST: 2.0}) if index else profile)
    return harrow.profile.load("runs")


def test_spread_is_numpys(runs, column, command):
    table = runs.statistics("time", percentiles=[0, 10, 99.5])
    found = [column(table, name)["main solve"] for name in ("variance", "p0", "p10", "p99.5")]
    assert found == pytest.approx([np.var(TIMES, ddof=1), *np.percentile(TIMES, [0, 10, 99.5])])
    arguments = ["runs", "--stats", "--percentiles", "0,10,99.5", "-m", "time"]
    assert command.json(*arguments)["statistics"] == table.to_pylist()
    assert "p99.5" in command("profile", *arguments)


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("mean(time)>1.5", ["main solve", "main rare"]),
        ("cv(time (exc)) > 0.1", ["main solve"]),
        ("runs(time)!=5", ["main rare"]),
        ("p50(time)<=1", ["main"]),
        ("max>=12", ["main"]),
    ],
)
def test_nodes_by_their_statistics(runs, column, condition, kept):
    assert list(column(runs.having(condition).nodes("time"), HOST)) == kept


def test_the_intersection_outlasts_a_choice_of_runs(runs, column, command):
    assert list(column(runs.intersection()[1:].nodes("time"), HOST)) == ["main", "main solve"]
    assert "rare" not in command("profile", "runs", "--intersection")


def test_correlation(runs, column, command):
    table = runs.correlation("time", "bytes")
    cubes = [int(seconds**3) for seconds in TIMES]
    assert column(table, "pearson") == {
        "main solve": pytest.approx(np.corrcoef(TIMES, cubes)[0, 1])
    }
    assert column(table, "spearman") == {"main solve": pytest.approx(1)}
    with_metadata = runs.correlation("trial", "time")
    r = statistics.correlation(range(5), TIMES)
    # Student's t with three degrees of freedom has a closed form.
    expected = 1 - 2 / math.pi * (math.asin(r) + r * math.sqrt(1 - r * r))
    assert column(with_metadata, "p_value") == {"main solve": pytest.approx(expected)}
    assert (
        command.json("runs", "--correlate", "trial,time")["correlation"]
        == with_metadata.to_pylist()
    )


def test_unlike_runs_are_not_averaged_in_silence(save, command):
    for name, size, path in (("a", 1, "main"), ("b", 1, "main"), ("c", 2, "main"), ("d", 1, "x")):
        save(f"{name}.cali", Profile(size=size, launchdate=name).add(path, {HOST: 1.0}))

    def warning(*arguments):
        command("profile", *arguments)
        return command.errors

    assert warning("a.cali", "b.cali") == ""
    assert "they differ in size;" in warning("a.cali", "c.cali")
    assert warning("a.cali", "c.cali", "--group-by", "size") == ""
    assert warning("a.cali", "c.cali", "--format", "csv") == ""
    assert "a.cali and d.cali have few nodes in common" in warning("a.cali", "d.cali", "--stats")
    with pytest.warns(harrow.profile.ProfileWarning, match="differ in size"):
        harrow.profile.load(["a.cali", "c.cali"]).tree()


def noisy_runs(save, folder, count, draw, nodes=40):
    for index in range(count):
        rows = [(f"main n{node}", {"time": draw(node)}) for node in range(nodes)]
        save(f"{folder}/{index}.json", json_split(rows))
    return harrow.profile.load(folder)


def test_an_interval_is_welchs(save, column):
    before, after = iter([9.0, 10, 11]), iter([18.0, 20, 22])
    first = noisy_runs(save, "a", 3, lambda _: next(before), nodes=1)
    table = first.compare(noisy_runs(save, "b", 3, lambda _: next(after), nodes=1), "time")
    factor = math.exp(2.776445 * math.sqrt(2 * 0.01 / 3))  # t for four degrees of freedom
    assert column(table, "low")["main n0"] == pytest.approx(2 / factor)
    assert column(table, "high")["main n0"] == pytest.approx(2 * factor)


NOISES = {
    "normal": lambda rng: rng.gauss(1, 0.05),
    "skewed": lambda rng: rng.lognormvariate(0, 0.3),
    "with stalls": lambda rng: rng.gauss(1, 0.01) + (rng.random() < 0.1) * rng.expovariate(2),
}


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(("first", "second"), [(3, 3), (5, 5), (20, 5), (4, 12)])
def test_false_alarms_are_rare(save, noise, first, second):
    """Without the correction, 40 nodes would give an alarm in most comparisons."""
    rng = random.Random(1)
    pool = noisy_runs(save, "runs", 400, lambda _: NOISES[noise](rng))
    alarms = 0
    for _ in range(400):
        chosen = rng.sample(range(400), first + second)
        sides = [harrow.profile.Runs(pool._runs.take(s)) for s in (chosen[:first], chosen[first:])]
        alarms += bool(sides[0].slowdowns(sides[1], 0))
    assert alarms <= 20


def test_a_slowdown_fails_the_job(save, command):
    rng = random.Random(2)
    noisy_runs(save, "main", 8, lambda _: rng.gauss(1, 0.02))
    noisy_runs(save, "branch", 8, lambda node: rng.gauss({7: 1.2, 9: 0.8}.get(node, 1), 0.02))
    compare = ["profile", "main", "branch", "--compare", "--fail-if-slower"]
    lines = command(*compare, "5%", status=1).splitlines()
    assert command.errors.startswith("harrow: slower: main / n7: time (inc) is worse by 1")
    assert command.errors.count("\n") == 1
    assert [(line.split()[1], line.split()[-1]) for line in lines if line.endswith("er")] == [
        ("n7", "slower"),
        ("n9", "faster"),
    ]
    assert command(*compare, "30%") == "\n".join([*lines, ""])
    assert "such as 5%" in command(*compare, "0.05", status=2)
    single = ["profile", "main/0.json", "branch/0.json", "--compare", "--fail-if-slower", "5%"]
    assert "two runs on each side" in command(*single, status=2)


def test_a_tick_of_the_clock_is_no_slowdown(save):
    first = noisy_runs(save, "a", 3, lambda node: [1e-6, 1.0][node], nodes=2)
    second = noisy_runs(save, "b", 3, lambda node: [2e-6, 1.0][node], nodes=2)
    assert first.slowdowns(second, 0.05) == []


def test_a_time_series(save, command):
    profile = Profile().add("main", {HOST: 9.0})
    for first, seconds in ((20, 3.0), (0, 1.0), (0, 0.5)):
        block = {"iteration#loop": first + 19, "loop.start_iteration": first}
        profile.add("main loop", {**block, HOST: 1.0}).add(
            "main loop step", {**block, HOST: seconds}
        )
    table = harrow.profile.load(save("run.cali", profile)).select("loop").time_series("time (inc)")
    assert [
        (row["iteration"], row["path"][-1], row[f"{HOST} (inc)"]) for row in table.to_pylist()
    ] == [
        (0, "loop", 3.5),
        (0, "step", 1.5),
        (20, "loop", 4),
        (20, "step", 3),
    ]
    arguments = ["run.cali", "--time-series", "--select", "loop", "-m", "time (inc)"]
    assert command.json(*arguments)["time_series"] == table.to_pylist()
    save("plain.cali", Profile().add("main", {HOST: 1.0}))
    assert "no record names" in command("profile", "plain.cali", "--time-series", status=2)
