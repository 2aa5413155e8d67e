"""Where kernels divide their work: windows of text, stretches of rows and quads of the result."""

import random
import re

import pytest

import harrow
from harrow import tuning
from support import devices, differential, engines, generate, reference, shapes

OVERLONG = ["\udcc1\udc81", "\udce0\udc9f\udcbf"]
STRAY_LEADS = ["\udcc3", "\udcff\udcff\udcbf\udcbf", "\udcdf\udcef\udcbf\udcbf"]
ODD_CHARACTERS = [*"éж\x85中\uffff😀", *generate.INVALID, *OVERLONG, *STRAY_LEADS]


@pytest.mark.parametrize("character", ODD_CHARACTERS, ids=ascii)
@pytest.mark.parametrize("pattern", [r"\w+", r"[^a]+a?", r"^(.*?)([^aж]+)(.*)$"])
def test_a_character_at_each_place_in_a_window(pattern, character):
    rows = [
        generate.as_decoded(filler * before + character + filler * after)
        for filler in "aж中"
        for before in range(10)
        for after in (0, 1, 5, 8)
    ]
    oracle = re.compile(pattern)
    wanted = {("spans",): reference.expected(oracle, "spans", rows)}
    chosen = [
        (None, table)
        for table in ("default", "pieces", "grouped pieces", "global memory", "small tiles")
    ]
    engines.check_calls(harrow.compile(oracle), rows, wanted, chosen)


@pytest.mark.parametrize("seed", range(differential.FIRST_SEED, differential.END_SEED, 4))
@pytest.mark.parametrize(
    ("matcher", "shape"),
    [("backtracker", generate.Generator.pattern), ("counters", shapes.counted_arms)],
)
def test_generated_stretches(matcher, shape, seed):
    def joined_rows(generator, piece):
        short = [row for row in generator.rows(piece, 20) if row]
        long = (" ".join(generator.rng.choices(short, k=k)) for k in (2, 5, 20))
        return [*map(generate.as_decoded, long), None, "", short[0]]

    def compare_shapes():
        for i in range(6):
            rng = random.Random(f"stretches {seed} {i}")
            chosen = [(matcher, rng.choice(["long rows", "pieces"]))]
            differential.compare(rng, joined_rows, 0.2, lambda _, c=chosen: c, shape)

    assert "cut_stretches" in devices.kernels_launched(compare_shapes)


@pytest.mark.parametrize(("before", "rounds"), [(0, 1), (2000, 2), (20_000, 3)])
def test_a_search_for_the_first_match_stops_soon_after_it(before, rounds):
    rows = ["-" * before + "ab1 ab2" + "-" * 30_000, "ab3"]
    launches = tuning.launches_by_kernel().get("cut_stretches", 0)
    with engines.engine("backtracker", "default"):
        assert harrow.find(rows, r"ab\d") == [before, 0]
    assert tuning.launches_by_kernel()["cut_stretches"] == launches + rounds


@pytest.mark.parametrize("size", [1024, 8191, 8192, 9000])
def test_a_match_that_is_longer_than_a_round_of_stretches(size):
    rows = ["-" * 300 + "a" * (size - 301) + "b", "a" * size]
    with engines.engine("backtracker", "default"):
        assert harrow.find(rows, "a+b") == [300, -1]
        assert harrow.count(rows, "a+b?") == [1, 1]


def test_a_literal_at_each_place_in_a_row_that_several_blocks_scan():
    rows = ["-" * before + "needle" + "-" * (2100 - before) for before in range(0, 2100, 37)]
    with devices.launching(**devices.LAUNCH_TABLES["small tiles"]):
        assert harrow.contains([*rows, "-" * 2100], "needle") == [True] * len(rows) + [False]


def test_explain_tells_when_a_long_row_has_one_thread():
    def says_so(pattern):
        return "has one thread" in harrow.compile(pattern).explain("count", device=devices.DEVICE)

    assert says_so(r"(\w)\1")
    assert not says_so(r"(?>\w(?=..))")


@pytest.mark.parametrize("table", ["default", "small chunks"])
@pytest.mark.parametrize("empty_pieces", [0, 3, 5000])
def test_pieces_of_every_length_with_empty_ones_between(empty_pieces, table):
    text = "".join(map(chr, range(48, 123)))
    rows = [
        ("," * (1 + empty_pieces * (size % 9 == 0))).join([text[:size]] * 2) for size in range(50)
    ]
    oracle = re.compile(",")
    calls = [("split",), ("replace", ""), ("replace", text[:21].replace("\\", ""))]
    wanted = {call: reference.expected(oracle, call[0], rows, *call[1:]) for call in calls}
    engines.check_calls(harrow.compile(oracle), rows, wanted, [(None, table)])
