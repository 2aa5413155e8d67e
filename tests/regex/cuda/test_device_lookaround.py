"""Lookaround and atomic groups in the device's DFA."""

import random
import re

import pytest

import harrow
from support import devices, differential, engines, generate, shapes

TABLES = ["default", "long rows", "pieces", "grouped pieces", "global memory"]
CALLS = [("contains",), ("fullmatch",), ("count",), ("find",), ("spans",)]


@pytest.mark.parametrize("seed", range(differential.FIRST_SEED, differential.END_SEED, 3))
@pytest.mark.parametrize("shape", [shapes.looks_and_atomics, shapes.arms_with_looks])
def test_generated_patterns(shape, seed):
    def compare_shapes():
        for i in range(12):
            rng = random.Random(f"device looks {seed} {i}")
            piece = shape(generate.Generator(rng))
            case = differential.Case(piece, rng.choice([0, 0, re.M | re.S]))
            rows = [piece.example() for _ in range(12)]
            case.check(rows, CALLS, 0.2, [("dfa", "default"), (None, rng.choice(TABLES))])

    assert engines.rows_answered(compare_shapes)["dfa"] > 500


@pytest.mark.parametrize(
    ("pattern", "row"),
    [
        pytest.param(r"a(?=bcd)|abc(?=x)", "abcd abcx abc", id="a shorter match waits longer"),
        pytest.param(r"\w+(?=é中)", "aé中é中 bé", id="ages count characters"),
        pytest.param(r"(?<=aa)a+?", "a" * 19, id="the next search knows what was passed"),
        pytest.param(r"(?<=ab)[ab]{1,3}", "abababababab", id="a start inside the match before"),
        pytest.param(r"(xa)|(?<=xa)(b+)|ab+", "xabb xab", id="a longer path into the match before"),
        pytest.param(r"(?:,|(?<=\d,))[a-z]+|\d,", "1,abc", id="a separator or a look at it"),
        pytest.param(r"(?:(?<=ab)|b)[ab]{1,2}", "abababab", id="a look or a letter"),
        pytest.param(r"(?=ab)|(?<=ab)", "abab ab", id="empty matches"),
        pytest.param(r"a+(?!b$)", "aab aab\n", id="a look at the closing break"),
        pytest.param(r"^(?:(?>(a+|b))(?<!aa)|(a))", "aa", id="a group that reads past the end"),
        pytest.param(r"(?=(\w{3}))(\w)", "abcdé", id="groups outside the match"),
    ],
)
def test_the_dfa_gives_spans(pattern, row):
    said = harrow.compile(pattern).explain("spans", device=devices.DEVICE)
    chosen = [("dfa", table) for table in TABLES]
    assert "finds each match's end" in said
    engines.check_against_re(re.compile(pattern), [row, None, row * 3], chosen)


@pytest.mark.parametrize("pattern", [r"(?<=a.*)b+", r"(?<!a|bcd)\w", r"(?<=^|,\s{0,3})(\w+)"])
def test_lookbehind_of_several_widths_is_as_on_the_cpu(pattern):
    rows = ["b ab\nb abb", "bcde, f,  g", "x,é" * 20]
    compiled = harrow.compile(pattern)
    wanted = {call: getattr(compiled, call[0])(rows, device="cpu") for call in CALLS}
    engines.check_calls(compiled, rows, wanted, [("dfa", table) for table in TABLES])


@pytest.mark.parametrize(
    ("pattern", "operation"),
    [(r"a(?=.*z)", "count"), (r"(?>a|ab)+c", "findall"), (r"(?=.*z)b|(a)", "findall")],
)
def test_where_a_match_cannot_be_placed_cheaply_the_dfa_only_filters(pattern, operation):
    assert "drops the rows" in harrow.compile(pattern).explain(operation, device=devices.DEVICE)
    engines.check_against_re(re.compile(pattern), ["aac baz", "ab", "q"], [(None, "default")])
