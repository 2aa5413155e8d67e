"""Times a made-up access log to typed Parquet as a whole process: Harrow, DuckDB and Polars."""

import argparse
import sys
import tempfile
from pathlib import Path

import pyarrow.parquet as pq
from processes import HARROW, TIME, Run, run_process, temporary_log

from report import Figure, Report

PATTERN = (
    r'^(?P<client>\S+) \S+ \S+ \[(?P<time>[^\]]+)\] "(?P<verb>\w+) (?P<path>\S+) [^"]*" '
    r'(?P<status>\d{3}) (?P<bytes>\d+) "(?P<referrer>[^"]*)" "(?P<agent>[^"]*)"'
)
NAMES = ["client", "time", "verb", "path", "status", "bytes", "referrer", "agent"]

DUCKDB_QUERY = f"""copy (
  select * replace (strptime(time, '{TIME}') as time, status::bigint as status,
                    bytes::bigint as bytes)
  from (select unnest(regexp_extract(line, $${PATTERN}$$, {NAMES}))
        from read_csv('log', columns={{'line': 'varchar'}}, delim=chr(1), quote='', header=false,
                      auto_detect=false))
) to 'DuckDB.parquet'"""
POLARS_QUERY = f"""import polars as pl
(pl.scan_csv('log', has_header=False, separator=chr(1), quote_char=None, schema={{'l': pl.String}})
   .select(pl.col('l').str.extract_groups({PATTERN!r})).unnest('l')
   .with_columns(pl.col('time').str.to_datetime('{TIME}'), pl.col('status', 'bytes').cast(int))
   .sink_parquet('Polars.parquet', compression='snappy'))"""
COMMANDS = {
    "Harrow": [
        *[HARROW, "extract", PATTERN, "log"],
        *["--types", f"time:timestamp[{TIME}],status:int,bytes:int", "-o", "Harrow.parquet"],
    ],
    "DuckDB": [sys.executable, "-c", f"import duckdb; duckdb.sql({DUCKDB_QUERY!r})"],
    "Polars": [sys.executable, "-c", POLARS_QUERY],
}


def convert(tool: str, folder: Path) -> Run:
    (folder / f"{tool}.parquet").unlink(missing_ok=True)  # replacing a file takes time of its own
    return run_process(COMMANDS[tool], folder)


def measure(options: argparse.Namespace) -> Report:
    log = temporary_log(options.large_megabytes)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "log").symlink_to(log.resolve())
        runs = [{tool: convert(tool, folder) for tool in COMMANDS} for _ in range(options.rounds)]
        best = {tool: min(run[tool] for run in runs) for tool in COMMANDS}
        expected = pq.read_table(folder / "Harrow.parquet")
        rows = []
        for tool, run in best.items():
            output = folder / f"{tool}.parquet"
            if not pq.read_table(output).cast(expected.schema).equals(expected):
                sys.exit(f"{tool}'s table differs from Harrow's")
            size = output.stat().st_size / 1e6
            rows.append([tool, f"{run.seconds:.2f}", f"{run.processor_seconds:.2f}", f"{size:.0f}"])
    ratio = min(best["DuckDB"], best["Polars"]).seconds / best["Harrow"].seconds
    figure = Figure("Log to typed Parquet, over the faster of DuckDB and Polars", ratio, 3)
    return Report([figure], ["Tool", "Seconds", "Of processor time", "MB written"], rows)
