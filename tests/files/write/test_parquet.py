"""The Parquet pages that Harrow encodes itself, as three other programs read them."""

import random
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]


def write(run, table, *options, batch_rows=None):
    with pa.ipc.new_file("in.arrow", table.schema) as writer:
        writer.write_table(table, max_chunksize=batch_rows)
    run("grep", "-v", "(?!)", "in.arrow", "--column", "text", "-o", "out.parquet", *options)


def chunks(name):
    footer = pq.read_metadata("out.parquet")
    place = footer.schema.names.index(name)
    return [footer.row_group(i).column(place) for i in range(footer.num_row_groups)]


def check_read_back(table):
    file = pq.ParquetFile("out.parquet")
    assert file.read().equals(table, check_metadata=False)
    assert pl.read_parquet("out.parquet").to_arrow().cast(table.schema).equals(table)
    assert pa.table(duckdb.sql("from 'out.parquet'")).cast(table.schema).equals(table)
    for name in table.column_names:
        for group, chunk in enumerate(chunks(name)):
            values = file.read_row_group(group, [name])[name]
            bounds = pc.min_max(values).as_py()
            assert (chunk.statistics.min, chunk.statistics.max) == (bounds["min"], bounds["max"])
            assert chunk.statistics.null_count == values.null_count


def typed_values(rng):
    """For each type, its extremes and some values between."""
    for name in INTEGERS:
        kind = pa.type_for_alias(name)
        least = 0 if name.startswith("u") else -(2 ** (kind.bit_width - 1))
        most = least + 2**kind.bit_width - 1
        yield name, kind, [least, most, *(rng.randint(least, most) for _ in range(50))]
    for kind in [pa.float32(), pa.float64()]:
        yield str(kind), kind, [float("inf"), -1.5, 0.0, 2.25]
    for kind in [pa.date32(), pa.timestamp("ms"), pa.timestamp("us", "UTC")]:
        yield str(kind), kind, [-1, 0, 20_000]
    yield "text", pa.string(), ["", "a", "a\0", "é😀", "same start 1", "same start 2", "x" * 300]
    yield "binary", pa.binary(), [b"\0", b"\x7f" * 8, b"\x80", b"\xff" * 9, b"\xff" * 8]


@pytest.mark.parametrize("share_null", [0, 0.01, 0.6, 1])
@pytest.mark.parametrize(("rows", "batch_rows"), [(1, None), (3000, 7), (9001, 2501)])
def test_every_type_with_nulls_and_in_batches_of_any_size(run, share_null, rows, batch_rows):
    rng = random.Random(rows)
    table = pa.table(
        {
            name: pa.array(
                [None if rng.random() < share_null else rng.choice(pool) for _ in range(rows)], kind
            )
            for name, kind, pool in typed_values(rng)
        }
    )
    write(run, table, batch_rows=batch_rows)
    check_read_back(table)


def test_indices_of_every_width_in_runs_of_every_length(run):
    rng = random.Random(0)
    rows = 300_000
    columns = {"text": [""] * rows}
    for width in range(1, 18):
        values = list(range(2**width))
        while len(values) < rows:
            values += [rng.randrange(2**width)] * rng.choice([1, 1, rng.randrange(40)])
        columns[f"width {width}"] = pa.array(values[:rows], pa.float32())
    columns["width 18"] = pa.array(range(rows), pa.float32())
    table = pa.table(columns)
    write(run, table)
    check_read_back(table)


def test_a_dictionary_is_left_when_it_grows_and_threads_do_not_change_the_file(run):
    rows = 1_200_000
    unique = pa.array(range(rows))
    late = pc.multiply(pc.max_element_wise(unique, 500_000), 100)
    holes = pc.if_else(pc.equal(pc.bit_wise_and(unique, 7), 0), None, unique)
    table = pa.table(
        {"text": holes.cast(pa.string()), "late": late, "few": pc.bit_wise_and(unique, 3)}
    )
    write(run, table, "--threads", "1")
    alone = Path("out.parquet").read_bytes()
    write(run, table, "--threads", "8")
    assert Path("out.parquet").read_bytes() == alone
    check_read_back(table)
    assert [chunk.has_dictionary_page for chunk in chunks("text")] == [True, False]
    assert [chunk.has_dictionary_page for chunk in chunks("late")] == [True, True]
    assert sum(chunk.total_compressed_size for chunk in chunks("few")) < rows / 3


@pytest.mark.parametrize("kind", [pa.int32(), pa.uint64()], ids=str)
def test_only_the_encodings_that_every_reader_gets_right(run, kind):
    rows = 400_000
    table = pa.table({"text": [""] * rows, "n": pa.array(range(rows), kind)})
    write(run, table)
    check_read_back(table)
    assert set(chunks("n")[0].encodings) == {"PLAIN", "RLE", "RLE_DICTIONARY"}


def test_floats_keep_their_bits_and_nan_is_no_bound(run):
    values = pa.array([float("nan"), 0.0, -0.0, 1.0])
    write(run, pa.table({"text": [""] * 4, "x": values}))
    assert pq.read_table("out.parquet")["x"].chunk(0).view(pa.int64()) == values.view(pa.int64())
    assert (chunks("x")[0].statistics.min, chunks("x")[0].statistics.max) == (0, 1)


def test_a_very_long_value_stays_out_of_the_footer(run):
    table = pa.table({"text": ["a", "z" * 3_000_000, "b"]})
    write(run, table)
    assert pq.read_table("out.parquet").equals(table)
    assert pq.read_metadata("out.parquet").serialized_size < 2000


@pytest.mark.parametrize("other", [[True, None], [[1], []], pa.array([1, 2], pa.duration("s"))])
def test_a_table_with_another_type_goes_to_arrows_writer(run, other):
    table = pa.table({"text": ["a", "b"], "other": other})
    write(run, table)
    assert pq.read_table("out.parquet").to_pydict() == table.to_pydict()


def test_a_column_declared_without_nulls(run):
    schema = pa.schema({"text": pa.string()}).append(pa.field("n", pa.int64(), nullable=False))
    table = pa.table({"text": ["a", None, "b"], "n": [1, 2, 1]}, schema)
    write(run, table)
    check_read_back(table)
