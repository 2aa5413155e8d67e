"""Classes and case folding on every character that both Harrow's and Python's Unicode have."""

import collections
import functools
import random
import re
import sys
import unicodedata

import pyarrow as pa
import pytest

import harrow
from support import engines

pytestmark = pytest.mark.skipif(
    tuple(map(int, unicodedata.unidata_version.split("."))) > (15, 0, 0),
    reason="this Python knows characters that Harrow's tables do not",
)


@functools.cache
def assigned():
    every = map(chr, range(sys.maxunicode + 1))
    return "".join(c for c in every if unicodedata.category(c) not in ("Cn", "Cs", "Co"))


def members(pattern):
    text = assigned()
    rows = pa.array([text[i : i + 101] for i in range(0, len(text), 101)])
    return "".join(harrow.replace(rows, f"[^{pattern}]+", "").to_pylist())


@pytest.mark.parametrize("name", [r"\w", r"\W", r"\d", r"\s", "а-я一-龥𐐀-𠀐"])
def test_classes_agree_with_re(name):
    expected = "".join(re.findall(f"[{name}]", assigned()))
    for matcher, target in [*(("bitstreams", t) for t in engines.TARGETS), ("dfa", None)]:
        with engines.engine(matcher, target):
            assert members(name) == expected, (matcher, target)


def test_general_categories():
    expected = collections.defaultdict(list)
    for character in assigned():
        expected[unicodedata.category(character)].append(character)
    for category, characters in expected.items():
        assert members(rf"\p{{{category}}}") == "".join(characters), category


def test_case_folding_agrees_with_re():
    cased = "".join(c for c in assigned() if c.lower() != c or c.upper() != c)
    column = pa.array([cased])
    for character in cased:
        found = harrow.Pattern(character, harrow.I).findall(column).to_pylist()
        assert found == [re.findall(character, cased, re.I)], ascii(character)


SCRIPTS = ["абвгдежзийкАБВ٣é", "一丁七万丈三上下。、가각", "𐐀𐐨𠀐😀𝟘𝟙", "aб一𐐀 7"]


@pytest.mark.parametrize(
    "pattern",
    [
        r"\w+",
        r"[бг七上𐐨]+\W",
        r"[аб一𐐀][вг丁𐐨]|[де七😀][жз万𝟘]|[ий丈𝟙]\d|[кА三𠀐][БВ上]|[é下가][^а一𐐀]",
    ],
)
def test_dense_text_that_changes_its_script(pattern):
    """The classifier learns shortcuts for the characters that it meets, seven classes at a time."""
    rng = random.Random(pattern)
    rows = ["".join(rng.choices(script, k=150)) for script in SCRIPTS * 2 for _ in range(200)]
    rows += ["".join(rng.choices(assigned(), k=150)) for _ in range(200)]
    wanted = {("findall",): [re.findall(pattern, row) for row in rows]}
    harrow.set_threads(1)
    streams = [("bitstreams", target) for target in engines.TARGETS]
    engines.check_calls(harrow.compile(pattern), rows, wanted, streams)


@pytest.mark.parametrize("pattern", ["(?i)[𐐀x]", "(?i)𐐀|x", "(?i)[𐐨x]", "(?i)𐐀"])
def test_a_letter_of_four_bytes_matches_in_both_cases(pattern):
    assert harrow.fullmatch(["𐐀", "𐐨", "𐐁"], pattern) == [True, True, False]
