"""The Python side: libraries in and out, arguments, pickling, threads and forks."""

import gc
import multiprocessing
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import harrow
from support import reference


def test_results_come_back_in_the_callers_library():
    assert harrow.count(["aa", None], "a") == [2, None]
    assert harrow.count(pa.array(["aa"]), "a").equals(pa.array([2], pa.int32()))
    assert isinstance(harrow.count(pa.chunked_array([["aa"]]), "a"), pa.ChunkedArray)
    assert harrow.count(iter(["aa"]), "a").to_pylist() == [2]
    series = harrow.extract(pl.Series("line", ["k=1", "-"]), r"(?P<key>\w)=")
    assert (series.name, series.to_list()) == ("line", [{"key": "k"}, None])


@pytest.mark.parametrize("dtype", [object, "string", "category", pd.ArrowDtype(pa.string())])
def test_pandas_keeps_its_index_and_name(dtype):
    result = harrow.replace(pd.Series(["ab", None], [7, 3], dtype, "text"), "a", "x")
    assert (result.name, list(result.index)) == ("text", [7, 3])
    assert (result[7], result[3]) == ("xb", pd.NA)


def test_numpy_strings_keep_what_follows_a_nul():
    assert harrow.replace(np.array(["a\0b"]), "a", "c").to_pylist() == ["c\0b"]


def test_importing_needs_no_dataframe_library():
    code = "import sys, harrow; sys.exit('polars' in sys.modules or 'pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_input_is_not_copied_or_kept():
    gc.collect()
    before = pa.total_allocated_bytes()
    column = pa.chunked_array([["some text"] * 100_000] * 2)
    with_column = pa.total_allocated_bytes()
    result = harrow.replace(column, "some", "no")
    assert pa.total_allocated_bytes() == with_column
    del column
    assert pa.total_allocated_bytes() == before
    harrow.release_memory()
    assert result[-1].as_py() == "no text"


def test_functions_pass_on_their_arguments():
    oracle, rows = re.compile("(a)|$", re.I), ["bAca", "A"]
    for operation, *arguments in reference.calls_for(oracle):
        got = getattr(harrow, operation)(rows, "(a)|$", *arguments, flags=harrow.I, device="cpu")
        assert got == reference.expected(oracle, operation, rows, *arguments), operation


def test_compile_takes_patterns_of_either_kind():
    pattern = harrow.compile(re.compile("(?P<x>a)(b)", re.I))
    assert (pattern.flags, pattern.groups, pattern.groupindex) == (re.I, 2, {"x": 1})
    assert harrow.compile(pattern) is pattern
    assert harrow.compile(pattern, re.S) == harrow.compile("(?P<x>a)(b)", re.I | re.S)
    assert harrow.compile("cached") is harrow.compile("cached")


def test_patterns_and_errors_pickle():
    pattern = pickle.loads(pickle.dumps(harrow.compile("a", harrow.I)))
    assert pattern.contains(["A"]) == [True]
    with pytest.raises(harrow.PatternError) as raised:
        harrow.compile("ab(")
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), copy.position) == (str(raised.value), 2)


@pytest.mark.parametrize(
    ("call", "error", "says"),
    [
        (lambda: harrow.contains("text", "a"), TypeError, "expected a column"),
        (lambda: harrow.contains(["a", 1], "a"), TypeError, "str, bytes or None"),
        (lambda: harrow.compile(b"a"), TypeError, "expected a str"),
        (lambda: harrow.compile(["a"]), TypeError, "expected a str"),
        (lambda: harrow.compile("\ud800"), harrow.PatternError, "valid UTF-8"),
        (lambda: harrow.compile("a", re.LOCALE), ValueError, "unknown flags 4"),
        (lambda: harrow.compile("a", re.A | re.U), ValueError, "exclude each other"),
        (lambda: harrow.replace(["a"], "a", str.upper), TypeError, "as the replacement"),
        (lambda: harrow.split(["a"], "a", -1), ValueError, "maxsplit must not be negative"),
        (lambda: harrow.count(["a"], "a", device="cuda"), ValueError, "not available"),
        (lambda: harrow.count(["a"], "a", device="tpu"), ValueError, "unknown device"),
        (lambda: harrow.set_threads(10**6), harrow.LimitError, "threads"),
    ],
)
def test_bad_arguments_are_named(call, error, says):
    with pytest.raises(error, match=says):
        call()


def test_an_error_shows_only_its_part_of_a_long_pattern():
    with pytest.raises(harrow.PatternError) as raised:
        harrow.compile("a" * 500 + "\x1b\n)" + "b" * 500)
    _, shown, caret = str(raised.value).splitlines()
    assert re.fullmatch(r"  \.\.\.a+\\x1b\\n\)b+\.\.\.", shown)
    assert shown[len(caret) - 1] == ")"


def count_words(_=None):
    harrow.set_threads(3)
    return sum(harrow.count(["one two three"] * 100_000, r"\w+"))


def test_many_python_threads():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count_words, range(8))) == [300_000] * 8


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_has_its_own_threads():
    assert count_words() == 300_000
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(count_words, range(2)) == [300_000] * 2
