import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import dask.dataframe as dd
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from distributed import Client

import harrow

LINES = pa.array([f"GET /page/{i} 200" for i in range(5000)])


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True)


def test_the_libraries_get_their_functions_back_when_the_last_one_ends():
    original = pc.match_substring_regex
    outer = harrow.accelerate()
    with harrow.accelerate() as inner:
        pc.match_substring_regex(LINES, r"\d+")
    pc.match_substring_regex(LINES, r"\d+")
    outer.undo()
    outer.undo()
    assert pc.match_substring_regex is original
    assert (inner.taken.total(), outer.taken.total()) == (1, 2)


def test_a_function_that_was_kept_goes_back_to_the_library():
    with harrow.accelerate() as calls:
        kept = pc.count_substring_regex
    assert kept(LINES, r"\d+")[0].as_py() == 2
    assert calls.taken.total() == 0


def test_the_report_says_what_was_left_and_why_and_quotes_no_pattern():
    with harrow.accelerate() as calls:
        pc.match_substring_regex(LINES, "secret+")
        pc.match_substring_regex(LINES[:5], "secret+")
    # An old Polars has a line of its own.
    assert [line for line in repr(calls).splitlines()[1:] if "polars" not in line.lower()] == [
        "  took 1: pyarrow.compute.match_substring_regex",
        "  left 1: pyarrow.compute.match_substring_regex: the column is too short to gain",
    ]
    assert repr(pickle.loads(pickle.dumps(calls))) == repr(calls)


def test_a_row_past_the_limit_on_steps_goes_to_the_library(monkeypatch):
    monkeypatch.setattr(harrow._core, "DEFAULT_STEPS_PER_ROW", 100)
    series = pd.Series(["a" * 300 + "cb"], dtype=object)
    with harrow.accelerate(always=True) as calls:
        assert series.str.count(r"(a+)\1[bd]").tolist() == [0]
    assert "past one of Harrow's limits" in repr(calls)


def test_an_unknown_version_is_left_alone(monkeypatch):
    original = pc.match_substring_regex
    monkeypatch.setattr(pa, "__version__", "99.0.0")
    with harrow.accelerate() as calls:
        assert pc.match_substring_regex is original
    assert "version 99.0.0 is not one that Harrow knows" in repr(calls)


def test_threads_may_start_and_end_it_while_others_run():
    original, series = pc.count_substring_regex, pd.Series(LINES.to_pylist(), dtype=object)

    def work(_):
        with harrow.accelerate():
            return series.str.count(r"\d+").sum(), pc.sum(
                pc.count_substring_regex(LINES, "/")
            ).as_py()

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(work, range(60))) == {(10_000, 10_000)}
    assert pc.count_substring_regex is original


def test_a_library_may_be_imported_afterwards():
    program = """if True:
        import sys, harrow
        calls = harrow.accelerate(always=True)
        assert "pandas" not in sys.modules and "polars" not in sys.modules
        import pandas
        pandas.Series(["a"], dtype=object).str.count("a+")
        print(calls.taken.total())"""
    assert python("-c", program).stdout == "1\n"


def test_a_script_runs_unchanged(tmp_path):
    (tmp_path / "beside.py").write_text("ROWS = ['a1'] * 5000")
    (tmp_path / "script.py").write_text(
        "import sys, pandas, beside\n"
        "rows = pandas.Series(beside.ROWS, dtype=object)\n"
        "print(__name__, sys.argv[1:], rows.str.count('a').sum())\n"
        "sys.exit(3)"
    )
    done = python("-m", "harrow", "--report", tmp_path / "script.py", "--report", "-m")
    assert (done.returncode, done.stdout) == (3, "__main__ ['--report', '-m'] 5000\n")
    assert done.stderr.startswith("Harrow took 1 of 1 calls")
    assert "there is no file" in python("-m", "harrow", tmp_path / "none.py").stderr


@pytest.mark.unsanitized
def test_on_dasks_workers():
    frame = dd.from_pandas(pd.DataFrame({"line": LINES.to_pylist()}), npartitions=2)
    with Client(n_workers=1, threads_per_worker=2, dashboard_address=None) as client:
        client.run(harrow.accelerate)
        assert frame.line.str.extract(r"/(\d+)")[0].astype(int).sum().compute() == sum(range(5000))
        (rows,) = client.run(harrow.tuning.rows_by_matcher).values()
    assert sum(rows.values()) >= 5000
