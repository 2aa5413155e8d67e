import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import harrow
from support import hosts

pytestmark = pytest.mark.filterwarnings("ignore")

CALLS = {
    "contains": lambda s, p: s.str.contains(p),
    "contains, any case": lambda s, p: s.str.contains(p, case=False, na=False),
    "match": lambda s, p: s.str.match(p),
    "fullmatch": lambda s, p: s.str.fullmatch(p),
    "count": lambda s, p: s.str.count(f"(?:{p})."),  # PyArrow's never ends on an empty match
    "findall": lambda s, p: s.str.findall(p),
    "extract": lambda s, p: s.str.extract(f"(?P<all>{p})"),
    "extract a series": lambda s, p: s.str.extract(p, expand=False),
    "extractall": lambda s, p: s.str.extractall(p),
    "replace": lambda s, p: s.str.replace(p, r"<\1>", regex=True),
    "replace, compiled": lambda s, p: s.str.replace(re.compile(p, re.M), "-", n=1, regex=True),
    "split": lambda s, p: s.str.split(f"(?:{p}).", regex=True, expand=True),
}
DTYPES = ["object", "str", "string[python]", "string[pyarrow]", pd.ArrowDtype(pa.string())]


def contents(function, *arguments):
    result = hosts.outcome(function, *arguments)
    if isinstance(result, type):
        return result
    name = type(result), getattr(result, "name", None)
    frame = pd.DataFrame(result)
    axes = [(axis.dtype, axis.names, axis.tolist()) for axis in frame.axes]
    return repr((name, frame.dtypes.tolist(), axes, frame.to_numpy(object).tolist()))


def compare(function, *arguments):
    wanted = contents(function, *arguments)
    with harrow.accelerate(always=True) as calls:
        assert contents(function, *arguments) == wanted, arguments[1:]
    return calls


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
@pytest.mark.parametrize("name", CALLS)
def test_answers_are_pandas(name, dtype):
    taken = works = 0
    for pattern, rows in hosts.cases("re2", 12):
        series = pd.Series(rows, [f"r{i // 2}" for i in range(len(rows))], dtype, "s")
        taken += compare(CALLS[name], series, pattern).taken.total() > 0
        works += not isinstance(hosts.outcome(CALLS[name], series, pattern), type)
    assert taken >= works // 2


@pytest.mark.parametrize(
    "column",
    [
        pd.Series(["a1", np.nan, None, pd.NA, pd.NaT, "b"], dtype=object),
        pd.Series(["a1", 5, b"1", ["1"]], dtype=object),
        pd.Series(["a1", "\ud800 1"], dtype=object),
        pd.Series(["a1", np.str_("b")], dtype=object),
        pd.Series([None, None], dtype=object),
        pd.Series([], dtype=object),
        pd.Series(["a1", None, "a1", "b"], dtype="category"),
        pd.Series(
            ["a1", "b 22"], pd.MultiIndex.from_tuples([(1, "x"), (2, "y")], names=["i", None])
        ),
        pd.Series(["a1", "b 22"], pd.to_datetime(["2026-01-01", "2026-01-02"], utc=True)),
        pd.Index(["a1", None, "b 22"], name="i"),
    ],
)
@pytest.mark.parametrize("name", CALLS)
def test_odd_columns_fare_as_in_pandas(name, column):
    compare(CALLS[name], column, r"(\d)")


def test_a_callable_goes_to_pandas():
    series = pd.Series(["a1"], dtype=object)
    calls = compare(lambda: series.str.replace(r"\d", lambda match: match[0] * 2, regex=True))
    assert "the replacement is not a plain str" in repr(calls)


def outcomes_of_pandas_tests(folder, *options):
    report = folder / "outcomes.json"
    command = [sys.executable, "-m", "pytest", "-p", "support.record_outcomes", "-c", os.devnull]
    command += ["-p", "no:cacheprovider", "--pyargs", "pandas.tests.strings", f"--record={report}"]
    paths = [str(Path(hosts.__file__).parent.parent), os.environ.get("PYTHONPATH", "")]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(paths)}
    done = subprocess.run([*command, *options], cwd=folder, env=environment, capture_output=True)
    assert report.exists(), done.stdout + done.stderr
    return json.loads(report.read_text())


@pytest.mark.unsanitized
def test_pandas_own_tests_have_the_same_outcomes(tmp_path):
    alone = outcomes_of_pandas_tests(tmp_path)
    accelerated = outcomes_of_pandas_tests(tmp_path, "--accelerate")
    assert list(alone["tests"].values()).count("passed") > 1000
    assert accelerated["tests"] == alone["tests"]
    assert accelerated["taken"] > 2 * accelerated["left"] > 0
