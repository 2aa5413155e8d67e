"""Columns, rows and results at and past 2 GiB and 4 GiB."""

import mmap
import struct

import pyarrow as pa
import pytest

import harrow
from support.capped import GIB, MIB, capped

LONGEST_ROW = 2**31 - 1
ROW = "<" + "x" * (MIB - 2) + ">"
PAST_2_GIB = 2060  # such rows
PAST_4_GIB = 4110


def mostly_zeros(offsets, texts, validity=None):
    """A large_string column with `texts` at their places. Pages that are only read cost nothing."""
    memory = mmap.mmap(-1, offsets[-1], flags=mmap.MAP_PRIVATE)
    for place, text in texts.items():
        memory[place : place + len(text)] = text
    memory.madvise(mmap.MADV_HUGEPAGE)
    buffers = [validity, pa.array(offsets, pa.int64()).buffers()[1], pa.py_buffer(memory)]
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)


def assert_rows_are(strings, count, row):
    assert (strings.type, len(strings)) == (pa.large_string(), count)
    offsets = memoryview(strings.buffers()[1]).cast("q")
    assert list(offsets[: count + 1]) == list(range(0, (count + 1) * len(row), len(row)))
    for index in [*range(0, count, 97), count - 1]:
        assert strings[index].as_py() == row


@capped(6 * GIB, touched=GIB)
def test_offsets_past_4_gib():
    marked = {0: "0", 2047: "2047", 2048: "2048", 4095: "4095", 4096: "4096", 4109: "4109"}
    texts = {(row + 1) * MIB - 6: b"=" + text.encode() for row, text in marked.items()}
    column = mostly_zeros(range(0, (PAST_4_GIB + 1) * MIB, MIB), texts)
    found = harrow.extract(column, r"=(\d+)").field("1").to_pylist()
    assert {row: text for row, text in enumerate(found) if text} == marked
    assert harrow.find(column[4095:4098], "=").to_pylist() == [MIB - 6, MIB - 6, -1]


@capped(4 * GIB, touched=3 * GIB)
def test_a_row_just_under_2_gib_works():
    texts = {0: b"=1", LONGEST_ROW - 2: b"=23"}
    column = mostly_zeros([0, LONGEST_ROW, LONGEST_ROW + 4096], texts)
    assert harrow.find(column, "=2").to_pylist() == [LONGEST_ROW - 2, -1]
    assert harrow.findall(column, r"=(\d+)").to_pylist() == [["1", "2"], []]


@pytest.mark.parametrize("size", [2**31, 2**32 + 1])
@capped(5 * GIB, touched=GIB)
def test_a_row_of_2_gib_is_refused_unless_it_is_null(size):
    offsets = [0, 1, 1 + size, 2 + size]
    column = mostly_zeros(offsets, {0: b"a"})
    for device in ("cpu", "simulated"):
        with pytest.raises(harrow.LimitError, match="row 1 is past the limit of 2 GiB"):
            harrow.count(column, "a", device=device)
    with pytest.raises(harrow.LimitError, match="entry 1 of the dictionary is past the limit"):
        harrow.count(pa.DictionaryArray.from_arrays([0], column), "a")
    _, *buffers = column.buffers()
    with_null = pa.Array.from_buffers(column.type, 3, [pa.py_buffer(b"\x05"), *buffers])
    assert harrow.count(with_null, "a").to_pylist() == [1, None, 0]


@capped(4 * GIB, touched=3 * GIB)
def test_a_replaced_row_may_come_just_under_2_gib():
    row = "a" * 2047 + "b" * (MIB - 1)
    with pytest.raises(harrow.LimitError, match="replaced row would be past the limit of 2 GiB"):
        harrow.replace(pa.array([row + "b"]), "a", "x" * MIB)
    result = harrow.replace(pa.array([row]), "a", "x" * MIB)
    assert (result.type, result.buffers()[2].size) == (pa.string(), LONGEST_ROW)
    assert result.buffers()[2][-MIB:].to_pybytes() == b"x" + b"b" * (MIB - 1)


@pytest.mark.parametrize(("rows", "threads"), [(PAST_2_GIB, 2), (PAST_4_GIB, 1)])
@capped(8 * GIB, touched=5 * GIB)
def test_a_replacement_that_grows(rows, threads):
    harrow.set_threads(threads)
    column = pa.array(["<a" + "x" * 500 + ">"] * rows)
    assert_rows_are(harrow.replace(column, "a", ROW[1:-501]), rows, ROW)


@capped(8 * GIB, touched=5 * GIB)
def test_chunks_that_split_into_more_than_4_gib():
    harrow.set_threads(1)
    column = pa.chunked_array([pa.array([f"{ROW},{ROW}"] * 5)] * (PAST_4_GIB // 10))
    pieces = harrow.split(column, ",").chunk(0)
    assert pieces.offsets.to_pylist() == list(range(0, PAST_4_GIB + 1, 2))
    assert_rows_are(pieces.values, PAST_4_GIB, ROW)


def views_of(text, lengths):
    views = b"".join(struct.pack("i4s2i", length, text[:4], 0, 0) for length in lengths)
    buffers = [None, pa.py_buffer(views), pa.py_buffer(text)]
    return pa.Array.from_buffers(pa.string_view(), len(lengths), buffers)


@capped(4 * GIB, touched=3 * GIB)
def test_views_whose_matches_pass_2_gib():
    harrow.set_threads(1)
    found = harrow.findall(views_of(ROW.encode(), [MIB] * PAST_2_GIB), "<x+>")
    assert_rows_are(found.values, PAST_2_GIB, ROW)


@capped(GIB)
def test_one_long_view_does_not_stand_for_the_rest():
    column = views_of(b"x" * 4 * MIB, [4 * MIB] + [13] * 100_000)
    assert len(harrow.cuda.to_device(column, "simulated")) == 100_001


@capped(6 * GIB, touched=5 * GIB)
def test_a_dictionary_that_expands_past_4_gib():
    column = pa.DictionaryArray.from_arrays([1] * 2060, ["unused", ROW * 2])
    assert_rows_are(harrow.extract(column, "(<.*)").field("1"), 2060, ROW * 2)


@capped(6 * GIB, touched=5 * GIB)
def test_overlapping_groups_of_one_row_pass_4_gib():
    column = pa.array(["a" * PAST_4_GIB + ROW])
    assert_rows_are(harrow.findall(column, "a(?=a*(.*))").values, PAST_4_GIB, ROW)
