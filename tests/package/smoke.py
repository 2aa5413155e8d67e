"""A first look at an installed wheel: its module, its command line and its DuckDB extension."""

import subprocess
import sysconfig
import tempfile
from pathlib import Path

import pyarrow.parquet as pq

import harrow


def main():
    assert Path(harrow.__file__).is_relative_to(sysconfig.get_path("platlib"))
    assert harrow.extract(["a=12"], r"=(?P<n>\d+)", types={"n": int}) == [{"n": 12}]
    assert harrow.duckdb.connect().sql("SELECT harrow_count('a1b2', '\\d')").fetchall() == [(2,)]

    program = Path(sysconfig.get_path("scripts"), "harrow")
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.parquet")
        extract = [program, "extract", r"(?P<n>\d+)", "--types", "n:int", "-o", table]
        subprocess.run(extract, input=b"a1\nb22\n", check=True)
        assert pq.read_table(table)["n"].to_pylist() == [1, 22]
        # An error passes from Arrow's C++ library to Harrow's.
        table.write_bytes(table.read_bytes()[:-9])
        done = subprocess.run([program, "grep", "a", table], capture_output=True, check=False)
        assert (done.returncode, b"Parquet" in done.stderr) == (2, True)


if __name__ == "__main__":
    main()
