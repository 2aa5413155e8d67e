"""Harrow in a process that does other things too: imports, signals, threads and forks."""

import multiprocessing
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest

import harrow
from support import engines


def python(code):
    warnings = ["-Werror", "-Wignore:The 'generic' unit"]  # an old Dask's, with a new NumPy
    command = [sys.executable, *warnings, "-c", code]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def test_importing_harrow_imports_no_dataframe_library():
    code = "import harrow, sys; print({'pandas', 'polars', 'duckdb', 'dask'} & set(sys.modules))"
    assert python(code) == b"set()\n"


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "order", ["harrow, polars, dask.dataframe, pandas", "pandas, polars, dask.dataframe, harrow"]
)
def test_the_accessors_are_there_in_either_order_of_import(order):
    code = f"""import {order}
series = pandas.Series(['aa'])
print(series.harrow.count('a')[0], polars.Series(['aa']).harrow.count('a')[0],
      dask.dataframe.from_pandas(series).harrow.count('a').compute()[0],
      type(pandas.__loader__).__name__)
"""
    assert python(code) == b"2 2 2 SourceFileLoader\n"


def expect_interruption(call):
    def interrupt_the_operation(*_):
        frame = sys._getframe(1)
        if frame.f_code.co_name in ("_run", "extract_fields"):
            raise KeyboardInterrupt

    before = signal.signal(signal.SIGVTALRM, interrupt_the_operation)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.2, 0.2)
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("options", [{}, {"types": "1:int"}], ids=str)
def test_a_signal_ends_a_long_call(threads, options):
    # A terabyte of text in a few megabytes: the call would run into the test's time limit.
    piece = pa.array(["ab" * 2_000] * 1_000)
    column = pa.chunked_array([piece] * 250_000)
    pattern = harrow.compile(r"(\d+)$")
    harrow.set_threads(threads)
    expect_interruption(lambda: pattern.extract(column, **options))
    assert pattern.extract(["a1"]) == [{"1": "1"}]


@pytest.mark.parametrize(
    ("matcher", "text"),
    [("backtracker", r"^(a|aa)+\1$"), ("counters", r"^(?:(?:a|aa){1,300}-?){300,}$")],
)
def test_a_signal_ends_the_search_of_one_row(matcher, text):
    pattern = harrow.compile(text, max_steps=2**60)
    row = "a" * (100 if matcher == "backtracker" else 100_000_000) + "!"
    with engines.engine(matcher):
        expect_interruption(lambda: pattern.count([row]))
        assert pattern.count(["a" * 300]) == [1]


NUMBERS = pa.array([f"n={i}" for i in range(200_000)])
TYPED = harrow.grok("n=%{INT:n:int}")


def total(_):
    return sum(TYPED.extract(NUMBERS).field("n").to_pylist())


@pytest.mark.unsanitized  # its runtime is not safe to fork while other libraries run threads
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_typed_extraction_from_many_threads_and_then_in_forked_children():
    harrow.set_threads(3)
    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(total, range(12))) == {sum(range(200_000))}
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(total(0) != sum(range(200_000))), daemon=True
    )
    child.start()
    child.join()
    assert child.exitcode == 0
