"""Runs saved to one Parquet file."""

import random
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import harrow
from support.profile_files import DURATION, HOST, Launch, Profile, report

pytestmark = pytest.mark.filterwarnings("ignore::harrow.profile.ProfileWarning")


@pytest.fixture
def runs(save):
    for size in (1, 2):
        profile = Profile(size=size).kernel("main", "k", 0.25)
        for rank in (3, 1):
            values = {"mpi.rank": rank, "iteration#i": rank, "note": "é", "big": 2**63 + size}
            profile.add("main step", {**values, HOST: rank / size, "odd": float("inf")})
        save(f"runs/{size}.cali", profile)
    metrics = {DURATION: 5.0, "dram__bytes.sum": 7, "device__attribute_display_name": "GPU"}
    save("runs/2.ncu-rep", report([Launch("k", "k", "main", metrics), Launch("x", "x", "main")]))
    return harrow.profile.load("runs", ncu="runs")


def everything(runs):
    tables = [runs.nodes, runs.metadata, runs.launches, runs.unmatched, runs.time_series]
    return [table() for table in tables], runs.html(), runs.why(1)


def test_nothing_is_lost(runs, command):
    runs.save("python.parquet")
    command("profile", "runs", "--ncu", "runs", "--save", "command.parquet")
    for name in ("python.parquet", "command.parquet"):
        assert everything(harrow.profile.load(name)) == everything(runs)
        assert command.json(name) == command.json("runs", "--ncu", "runs")
    assert len(harrow.profile.load(["python.parquet", "runs/1.cali"])) == 3


def test_version_1_still_opens(runs):
    saved = harrow.profile.load(Path(__file__).with_name("saved_runs_1.parquet"))
    assert saved.nodes() == runs.nodes()
    assert saved.launches() == runs.launches()


def test_other_parquet_files_are_refused(runs, command):
    command("profile", "runs", "-o", "nodes.parquet")
    runs.save("saved.parquet")
    Path("cut.parquet").write_bytes(Path("saved.parquet").read_bytes()[:-20])
    table = pq.read_table("saved.parquet")
    pq.write_table(table.set_column(0, "harrow.archive", pa.array([[2], [2]])), "new.parquet")
    for name, says in (("nodes", "no saved runs"), ("cut", "as Parquet"), ("new", "newer Harrow")):
        assert says in command("profile", f"{name}.parquet", status=2)
        with pytest.raises(ValueError, match=f"{name}.parquet: .*{says}"):
            harrow.profile.load(f"{name}.parquet")


def test_damage_gives_a_result_or_names_its_row(runs):
    runs.save("saved.parquet")
    table, rng, errors = pq.read_table("saved.parquet"), random.Random(1), []
    for _ in range(400):
        place = rng.randrange(1, table.num_columns)
        field, rows = table.schema.field(place), table[place].to_pylist()
        is_integer = field.type.value_type == pa.int64()
        at = rng.randrange(len(rows[1]))
        rows[1][at : at + 1] = rng.choice(
            [[], [None], *[[n] for n in (-1, 0, 1, 3, 2**40) if is_integer]]
        )
        pq.write_table(
            table.set_column(place, field, pa.array(rows, field.type)), "damaged.parquet"
        )
        try:
            everything(harrow.profile.load("damaged.parquet"))
        except ValueError as error:
            errors.append(str(error))
    assert 0 < len(errors) < 400
    assert [each for each in errors if not each.startswith("damaged.parquet: row 2: ")] == []
