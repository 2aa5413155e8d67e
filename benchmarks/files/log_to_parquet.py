"""Times a made-up access log to typed Parquet as a whole process: Harrow, DuckDB and Polars."""

import argparse
import datetime as dt
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyarrow.parquet as pq

PATTERN = (
    r'^(?P<client>\S+) \S+ \S+ \[(?P<time>[^\]]+)\] "(?P<verb>\w+) (?P<path>\S+) [^"]*" '
    r'(?P<status>\d{3}) (?P<bytes>\d+) "(?P<referrer>[^"]*)" "(?P<agent>[^"]*)"'
)
TIME = "%d/%b/%Y:%H:%M:%S %z"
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
        *[str(Path(sys.executable).with_name("harrow")), "extract", PATTERN, "log"],
        *["--types", f"time:timestamp[{TIME}],status:int,bytes:int", "-o", "Harrow.parquet"],
    ],
    "DuckDB": [sys.executable, "-c", f"import duckdb; duckdb.sql({DUCKDB_QUERY!r})"],
    "Polars": [sys.executable, "-c", POLARS_QUERY],
}


def write_log(path: Path, megabytes: float) -> None:
    rng = random.Random(0)
    pick = rng.randrange
    words = ["".join(rng.choices("abcdefghijklmnop", k=pick(3, 10))) for _ in range(3000)]
    agents = [
        f"Mozilla/5.0 (X11; Linux x86_64; rv:{pick(90, 140)}.0) Gecko/20100101 Firefox/{pick(99)}.0"
        for _ in range(500)
    ]
    moment = dt.datetime(2026, 3, 1, tzinfo=dt.timezone.utc)
    with path.open("w") as file:
        while file.tell() < megabytes * 1e6:
            moment += dt.timedelta(seconds=1)
            stamp = moment.strftime(TIME)
            file.writelines(
                f"10.{pick(256)}.{pick(256)}.{pick(256)} - - [{stamp}] "
                f'"{"GET" if pick(9) else "POST"} /{words[pick(300)]}/{rng.choice(words)}'
                f'?id={pick(99999)} HTTP/1.1" {rng.choice([200, 200, 304, 404])} {pick(50000)} '
                f'"https://seeds.example/{words[pick(100)]}" "{rng.choice(agents)}"\n'
                for _ in range(50)
            )


def measure(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds on the clock, and of the processor."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    used = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return time.perf_counter() - start, used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=1000)
    parser.add_argument("--rounds", type=int, default=3, help="the best counts")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_log(folder / "log", arguments.megabytes)
        rounds = [
            {tool: measure(command, folder) for tool, command in COMMANDS.items()}
            for _ in range(arguments.rounds)
        ]
        expected = pq.read_table(folder / "Harrow.parquet")
        for tool in COMMANDS:
            output = folder / f"{tool}.parquet"
            if not pq.read_table(output).cast(expected.schema).equals(expected):
                sys.exit(f"{tool}'s table differs from Harrow's")
            seconds, used = min(times[tool] for times in rounds)
            size = output.stat().st_size / 1e6
            print(f"{tool:7} {seconds:6.2f} s  {used:6.2f} s of processor  {size:5.0f} MB written")


if __name__ == "__main__":
    main()
