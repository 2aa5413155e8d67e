"""Arguments and result types of the operations, and the limits."""

import re
import subprocess
import sys

import pyarrow as pa
import pytest

import harrow

ROWS = pa.array(["a=1 b=", None, "-"])
PAIR = harrow.compile(r"(?P<key>\w)=(\d)?")


def test_result_types():
    groups = pa.struct({"key": pa.string(), "2": pa.string()})
    span = pa.struct({"start": pa.int32(), "end": pa.int32()})
    assert PAIR.contains(ROWS).type == pa.bool_()
    assert PAIR.count(ROWS).type == PAIR.find(ROWS).type == pa.int32()
    assert PAIR.extract(ROWS).type == groups
    assert PAIR.findall(ROWS).type == PAIR.extract_all(ROWS).type == pa.list_(groups)
    assert PAIR.spans(ROWS).type == pa.list_(pa.list_(span))


def test_chosen_groups():
    assert PAIR.extract(ROWS, [2, "key", 0])[0].as_py() == {"2": "1", "key": "a", "0": "a=1"}
    assert PAIR.extract_all(ROWS, 2).to_pylist() == [[{"2": "1"}, {"2": None}], None, []]


@pytest.mark.parametrize(
    ("groups", "says"),
    [(3, "no group 3"), ("x", "no group named 'x'"), ([1, "key"], "twice"), ([], "empty")],
)
def test_bad_groups(groups, says):
    with pytest.raises(ValueError, match=says):
        PAIR.extract(ROWS, groups)


def test_extract_needs_a_group():
    with pytest.raises(ValueError, match="no group to extract"):
        harrow.extract(ROWS, "a")


def test_fields_of_a_row_without_a_match_are_null():
    assert PAIR.extract(ROWS).field("key").to_pylist() == ["a", None, None]


def test_expand_pads_with_nulls():
    assert harrow.split(ROWS, " ", expand=True).to_pylist() == [
        {"0": "a=1", "1": "b="},
        None,
        {"0": "-", "1": None},
    ]
    assert harrow.rsplit(["a b c"], " ", 1, expand=True) == [{"0": "a b", "1": "c"}]
    assert PAIR.findall(ROWS, expand=True)[0].as_py()["1"] == {"key": "b", "2": ""}
    assert harrow.findall(ROWS, "z", expand=True).to_pylist() == [{}, None, {}]


@pytest.mark.parametrize(
    "template", [r"\2\1", r"\g<key>\g<2>0\g<0>", r"\n\t\b\\\0\101\351", r"\&\é$1", "x" * 99 + r"\1"]
)
def test_templates_agree_with_re(template):
    assert PAIR.replace(["a=1 b="], template) == [re.sub(PAIR.pattern, template, "a=1 b=")]


def test_a_literal_replacement_is_no_template():
    assert PAIR.replace(["a=1"], r"\9\q", literal=True) == [r"\9\q"]


@pytest.mark.parametrize(
    ("template", "position"),
    [(r"é\3", 2), (r"\g<nope>", 3), (r"\g1", 2), (r"\g<1", 3), (r"a\q", 1), ("a\\", 1)],
)
def test_bad_templates_fail_even_without_rows(template, position):
    with pytest.raises(harrow.PatternError) as raised:
        PAIR.replace([], template)
    assert raised.value.position == position


def test_invalid_bytes_go_only_into_binary_columns():
    assert harrow.replace([b"a\xfe"], "a", b"\xff") == [b"\xff\xfe"]
    with pytest.raises(ValueError, match="not valid UTF-8"):
        harrow.replace(["a"], "a", b"\xff")


@pytest.mark.parametrize(
    ("opener", "closer"),
    [("(b|c", ")*"), ("(?:" + "|".join("c" * i + "z" for i in range(1, 17)) + "|" + "c" * 17, ")")],
    ids=["loops", "arms that share"],
)
def test_the_deepest_patterns_fit_the_stack(opener, closer):
    pattern = harrow.Pattern("a" + opener * 1000 + "x" + closer * 1000 + "y")
    assert pattern.contains(["aczzy", "aczy"]) == [False, opener != "(b|c"]
    assert pattern.count(["ay"]) == [int(opener == "(b|c")]


@pytest.mark.unsanitized
@pytest.mark.parametrize("call", ["replace(rows, 'b', 'c')", "spans(rows, '(.*)')"])
def test_a_giant_first_row_needs_only_a_few_times_its_size(call):
    code = f"""
import re, harrow, pyarrow as pa
harrow.set_threads(1)
rows = pa.array(["a" * 80_000_000] + ["b"] * 31)
def mapped():
    return int(re.findall(r"VmPeak:\\s*(\\d+)", open("/proc/self/status").read())[0]) * 1024
before = mapped()
harrow.{call}
assert mapped() - before < 600_000_000, mapped() - before
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
