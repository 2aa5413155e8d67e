"""Scaling models."""

import math
import random

import pytest

import harrow
from support.profile_files import json_split

SIZES = [4, 8, 16, 32, 64, 128, 256]
LAWS = [(0, 0), (0, 1), (0, 2), (0.5, 0), (1, 0), (1, 1), (1.5, 0), (2, 0), (3, 0), (-1, 0)]


def law(power, logs):
    """Its term is a fifth of the whole at the size where it is least."""

    def term(p):
        return p**power * math.log2(p) ** logs

    return lambda p: 4 + term(p) / min(map(term, SIZES))


@pytest.fixture
def measure(save):
    def measure(laws, noise=0.0, sizes=SIZES, repeats=1):
        rng = random.Random(1)
        for index, size in enumerate(sizes * repeats):
            rows = [(path, {"time": at(size) * rng.gauss(1, noise)}) for path, at in laws.items()]
            save(f"runs/{index}.json", json_split(rows, ranks=str(size)))
        return harrow.profile.load("runs")

    return measure


@pytest.mark.parametrize(("power", "logs"), [*LAWS, (1 / 3, 0), (1.25, 2), (-2 / 3, 0)])
def test_a_law_without_noise_is_found_exactly(measure, power, logs):
    (row,) = measure({"n": law(power, logs)}).models("ranks", "time", predict=4096).to_pylist()
    assert (row["a"], row["b"]) == pytest.approx((power, logs))
    assert row["predicted"] == pytest.approx(law(power, logs)(4096))


@pytest.mark.parametrize(("power", "logs"), LAWS)
def test_laws_are_recovered_under_noise(measure, power, logs):
    runs = measure({f"n{i}": law(power, logs) for i in range(100)}, noise=0.05, repeats=5)
    rows = runs.models("ranks", "time", predict=1024).to_pylist()
    errors = sorted(abs(row["predicted"] / law(power, logs)(1024) - 1) for row in rows)
    assert sum((row["a"], row["b"]) == (power, logs) for row in rows) >= (60 if logs == 2 else 85)
    assert errors[80] < 0.15


def test_the_nodes_that_will_dominate(measure, command, column):
    runs = measure({"main": lambda p: 1, "main work": lambda p: 99, "main talk": lambda p: p / 10})
    table = runs.models("ranks", predict=9000)
    assert column(table, "model")["main talk"].endswith(" + 0.1 * p")
    assert column(table, "total")["main"] == pytest.approx(1000)
    shares = {"": 0, "main": 0.1, "main work": 9.9, "main talk": 90}
    assert column(table, "share") == pytest.approx(shares, abs=1e-6)
    arguments = ["runs", "--model", "ranks", "--predict", "9000"]
    assert command.json(*arguments)["models"] == table.to_pylist()
    assert command("profile", *arguments).endswith(
        "At p = 9000 these dominate: talk (90%), work (10%).\n"
    )


def test_too_few_runs_are_said_to_be(measure, save, command):
    laws = {"main": law(1, 0), "main step": law(0, 1)}
    measure(laws, sizes=SIZES[:3] * 2)
    assert "too few for a model: they have 3 values" in command(
        "profile", "runs", "--model", "ranks", status=2
    )
    rows = [("main", {"time": 9.0}), ("main step", {"time": 6.0}), ("main late", {"time": 1.0})]
    save("runs/more.json", json_split(rows, ranks="32"))
    assert "too few sizes" in command("profile", "runs", "--model", "ranks")
    assert "with only 4 sizes" in command.errors
    save("runs/more.json", json_split(rows, ranks="many"))
    assert "more.json: a model needs a positive" in command(
        "profile", "runs", "--model", "ranks", status=2
    )
