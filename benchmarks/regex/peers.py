"""Each engine, set up to run one job on one column with one thread.

Setting up converts the column to the engine's own form, which is not timed.
"""

import ctypes
import functools
import os
import re
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
from jobs import Job

import harrow

os.environ["POLARS_MAX_THREADS"] = "1"
import polars as pl

NATIVE_PEERS = (
    Path(__file__).parents[2] / "build/release/benchmarks/regex/libharrow_native_peers.so"
)

CHECKED_ROWS = 3000

Run = Callable[[], Any]


class UnsupportedError(Exception):
    """The engine has no such operation, or refuses the pattern."""


REFUSALS = (UnsupportedError, pa.ArrowInvalid, pl.exceptions.ComputeError, duckdb.Error)


def megabytes(column: pa.Array) -> float:
    return int(column.buffers()[2].size) / 1e6


def _arguments(job: Job) -> list[str]:
    return [job.replacement] if job.operation == "replace" else []


def harrow_run(job: Job, column: pa.Array) -> Run:
    operation = getattr(harrow.compile(job.pattern), job.operation)
    return functools.partial(operation, column, *_arguments(job))


def _reference(job: Job, row: str) -> object:
    pattern = re.compile(job.pattern)
    match job.operation:
        case "contains":
            return pattern.search(row) is not None
        case "count":
            return len(pattern.findall(row))
        case "extract":
            return found.groupdict() if (found := pattern.search(row)) else None
        case "replace":
            return pattern.sub(job.replacement, row)
    return getattr(pattern, job.operation)(row)


def checked_harrow_run(job: Job, column: pa.Array) -> Run:
    """Exits unless the answers for the first rows are those of `re`."""
    run = harrow_run(job, column)
    expected = [_reference(job, row) for row in column[:CHECKED_ROWS].to_pylist()]
    if run()[:CHECKED_ROWS].to_pylist() != expected:
        raise SystemExit(f"{job.name}: Harrow's answer differs from re's")
    return run


def polars_run(job: Job, column: pa.Array) -> Run:
    strings: Any = pl.Series(column).str  # its annotations leave out split's `literal`
    if job.operation == "replace":
        template = re.sub(r"\\(\d)", lambda group: f"${{{group[1]}}}", job.replacement)
        return functools.partial(strings.replace_all, job.pattern, template)
    if job.operation == "split":
        return functools.partial(strings.split, job.pattern, literal=False)
    names = {"count": "count_matches", "findall": "extract_all", "extract": "extract_groups"}
    return functools.partial(getattr(strings, names.get(job.operation, "contains")), job.pattern)


def pyarrow_run(job: Job, column: pa.Array) -> Run:
    if job.operation == "findall":
        raise UnsupportedError
    stems = {"contains": "match_substring", "extract": "extract", "split": "split_pattern"}
    function = getattr(pc, stems.get(job.operation, f"{job.operation}_substring") + "_regex")
    return functools.partial(function, column, job.pattern, *_arguments(job))


def duckdb_run(job: Job, column: pa.Array) -> Run:
    connection = duckdb.connect(config={"threads": 1})
    connection.register("source", pa.table({"text": column}))
    connection.execute("create table loaded as select * from source")
    pattern, replacement = (
        str(duckdb.ConstantExpression(s)) for s in (job.pattern, job.replacement)
    )
    expression = {
        "contains": "regexp_matches(text, {0})",
        "count": "length(regexp_extract_all(text, {0}))",
        "findall": "regexp_extract_all(text, {0})",
        "extract": "regexp_extract(text, {0}, {2})",
        "replace": "regexp_replace(text, {0}, {1}, 'g')",
        "split": "string_split_regex(text, {0})",
    }[job.operation].format(pattern, replacement, list(re.compile(job.pattern).groupindex))
    return lambda: connection.sql(f"select {expression} from loaded").to_arrow_table()[0]


@functools.cache
def _native() -> ctypes.CDLL:
    library = ctypes.CDLL(str(NATIVE_PEERS))
    library.compile_pcre2.restype = library.compile_hyperscan.restype = ctypes.c_void_p
    library.run_peer.restype = ctypes.c_int64
    library.run_peer.argtypes = [*[ctypes.c_void_p] * 3, ctypes.c_int64]
    library.free_peer.argtypes = [ctypes.c_void_p]
    return library


def _native_run(compile_peer: Any, job: Job, column: pa.Array, *more: str) -> Run:
    """Both engines are faster on bytes, which is right where all is ASCII."""
    is_ascii = job.pattern.isascii() and pc.all(pc.string_is_ascii(column)).as_py()
    peer = compile_peer(job.pattern.encode(), not is_ascii, *(text.encode() for text in more))
    if peer is None:
        raise UnsupportedError
    addresses = [buffer.address for buffer in column.buffers()[1:]]
    run = functools.partial(_native().run_peer, peer, *addresses, len(column))
    weakref.finalize(run, _native().free_peer, peer)
    return run


def pcre2_run(job: Job, column: pa.Array) -> Run:
    return _native_run(_native().compile_pcre2, job, column, job.operation, job.replacement)


def hyperscan_run(job: Job, column: pa.Array) -> Run:
    # It reports neither groups nor leftmost-first spans.
    if job.operation != "contains":
        raise UnsupportedError
    return _native_run(_native().compile_hyperscan, job, column)


PEERS: dict[str, Callable[[Job, pa.Array], Run]] = {
    "Polars": polars_run,
    "PyArrow": pyarrow_run,
    "DuckDB": duckdb_run,
    "PCRE2-JIT": pcre2_run,
    "Hyperscan": hyperscan_run,
}


def digest(result: Any) -> int:
    """The sum of a result's numbers, or the bytes of text in it."""
    if isinstance(result, int):
        return result
    if isinstance(result, pl.Series):
        return digest(result.to_arrow())
    if isinstance(result, pa.ChunkedArray):
        return sum(map(digest, result.chunks))
    if pa.types.is_struct(result.type):
        return sum(map(digest, result.flatten()))
    if pa.types.is_nested(result.type):
        return digest(result.flatten())
    is_number = pa.types.is_primitive(result.type)
    numbers = result if is_number else pc.binary_length(result.cast(pa.large_string()))
    return int(pc.sum(numbers).as_py() or 0)
