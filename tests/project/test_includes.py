"""Includes point one way."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ENGINES = [
    "steps",
    "literal",
    "words",
    "bitstreams",
    "lazy_dfa",
    "dense_dfa",
    "backtrack",
    "counters",
]
# Each may include those before it.
LAYERS = [
    "base",
    "columns",
    "scalars",
    *(f"regex/{name}" for name in ["syntax", "analysis", "nfa", "simd", "matches"]),
    *(f"regex/engines/{name}" for name in ENGINES),
    *(f"regex/{name}" for name in ["ops", "meta", "sets"]),
    *(f"regex/cuda/{name}" for name in ["kernels", "runtime", "simulator", "launch"]),
    "regex/run",
    "fields",
    "hosts",
    *(f"files/{name}" for name in ["io", "values", "read", "write"]),
    "profile",
    "stream",
    "cli",
]


def layer_of(path):
    return next((i for i, layer in enumerate(LAYERS) if path.startswith(f"{layer}/")), None)


def may_include(path, header):
    if layer_of(header) is None:
        return True
    if header.startswith("regex/") and not path.startswith("regex/"):
        return False
    return layer_of(path) is None or layer_of(header) <= layer_of(path)


def sources(folder):
    paths = (ROOT / folder).rglob("*")
    return [path for path in paths if path.suffix in {".cpp", ".hpp", ".cu"}]


def test_every_source_has_a_layer():
    names = [path.relative_to(ROOT / "src").as_posix() for path in sources("src")]
    assert len(names) > 100
    assert [name for name in names if layer_of(name) is None] == []


@pytest.mark.parametrize("folder", ["src", "include", "python"])
def test_includes_point_one_way(folder):
    wrong = [
        (str(path.relative_to(ROOT)), header)
        for path in sources(folder)
        for header in re.findall(r'#include "(.*)"', path.read_text())
        if ".." in header or not may_include(path.relative_to(ROOT / folder).as_posix(), header)
    ]
    assert wrong == []


def test_the_rule_itself():
    assert may_include("regex/meta/plan.cpp", "regex/engines/steps/steps.hpp")
    assert not may_include("regex/engines/steps/steps.cpp", "regex/meta/plan.hpp")
    assert not may_include("cli/main.cpp", "regex/syntax/tree.hpp")
