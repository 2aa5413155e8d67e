import os
import signal

import dask.dataframe as dd
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from dask.dataframe.utils import assert_eq
from distributed import Client, LocalCluster

import harrow

PAIR = r"(?P<key>\w+)=(?P<value>\d+)"


@pytest.mark.parametrize(
    ("operation", "options"),
    [("extract", {"types": "value:int"}), ("contains", {}), ("replace", {"replacement": "-"})],
)
def test_the_metadata_is_that_of_the_result(operation, options):
    series = pd.Series(["a=1", None, "noise", "b=2"], dtype="string[pyarrow]", name="line")
    lazy = getattr(dd.from_pandas(series, npartitions=2).harrow, operation)(PAIR, **options)
    assert_eq(lazy, getattr(series.harrow, operation)(PAIR, **options))


@pytest.mark.unsanitized
def test_a_cluster_that_loses_a_worker_gives_the_whole_result(tmp_path):
    parts, rows = 8, 5_000
    (tmp_path / "in").mkdir()
    for part in range(parts):
        lines = [f"id={i}" for i in range(part * rows, (part + 1) * rows)]
        pq.write_table(pa.table({"line": lines}), tmp_path / f"in/{part}.parquet")
    killed = tmp_path / "killed"

    def die_once_midway(frame):
        if (
            len(frame) == rows
            and frame["value"].iloc[0] == parts // 2 * rows
            and not killed.exists()
        ):
            killed.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return frame

    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        local_directory=tmp_path,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster) as client:
        workers = client.run(os.getpid).values()
        lines = dd.read_parquet(tmp_path / "in")["line"]
        fields = lines.harrow.extract(harrow.grok("%{WORD:key}=%{INT:value:int}"))
        fields.map_partitions(die_once_midway, meta=fields._meta).to_parquet(tmp_path / "out")
    assert int(killed.read_text()) in workers
    values = pq.read_table(tmp_path / "out")["value"]
    assert values.type == pa.int64()
    assert sorted(values.to_pylist()) == list(range(parts * rows))
