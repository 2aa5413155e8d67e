"""Columns that are on the device already, and host columns that pass through it."""

import ctypes
import struct
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest

import harrow
from support import device_abi, devices, reference
from support.devices import DEVICE

ROWS = ["a=1 b=22", None, "", "é=3 and a row that no view holds inline", "none", "c=4"] * 7
PATTERN = harrow.compile(r"(?P<key>\w)=(\d)(\d)?")
CALLS = [(*call, {}) for call in reference.calls_for(PATTERN)]
CALLS += [(name, {"expand": True}) for name in ("findall", "split", "rsplit")]
CALLS += [("extract", {"groups": [3, 0, "key"]})]
TYPES = [pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.binary_view()]
TYPES += [pa.dictionary(pa.int8(), pa.string()), pa.dictionary(pa.uint32(), pa.large_string())]

on_a_card = pytest.mark.skipif(DEVICE != "cuda", reason="needs a card")


def assert_same_as_cpu(column, on_host, **options):
    for operation, *arguments, keywords in CALLS:
        got = getattr(PATTERN, operation)(column, *arguments, **keywords, **options)
        got = got.to_pyarrow() if isinstance(got, harrow.cuda.DeviceArray) else got
        want = getattr(PATTERN, operation)(on_host, *arguments, **keywords, device="cpu")
        got.validate(full=True)
        assert got.type == want.type, operation
        assert got.to_pylist() == want.to_pylist(), operation


@pytest.mark.parametrize("kind", TYPES, ids=str)
@pytest.mark.parametrize("rows", [slice(None), slice(11, 30), slice(2, 3), slice(0)], ids=str)
def test_every_type_on_the_device(kind, rows):
    column = pa.array(ROWS, kind)[rows]
    assert_same_as_cpu(device_abi.ForeignColumn(column, DEVICE, misalignment=5), column)


@pytest.mark.parametrize("kind", TYPES, ids=str)
def test_every_type_from_the_host_in_chunks(kind):
    column = pa.chunked_array([pa.array(ROWS, kind)[3:], pa.array([], kind), pa.array(ROWS, kind)])
    with devices.launching(chunk_bytes=400):
        assert_same_as_cpu(column, column, device=DEVICE)


@pytest.mark.parametrize("rows", [[], [None, None], ["", ""]], ids=str)
def test_columns_without_text(rows):
    column = pa.array(rows, pa.string())
    assert_same_as_cpu(column, column, device=DEVICE)
    assert_same_as_cpu(harrow.cuda.to_device(column, DEVICE), column)


def test_results_stay_on_the_device_and_serve_as_columns():
    column = harrow.cuda.to_device(pa.array(ROWS).dictionary_encode(), DEVICE)
    replaced = harrow.replace(column, r"\d", "#")
    assert (len(replaced), DEVICE in repr(replaced)) == (len(ROWS), True)
    assert not hasattr(replaced, "__arrow_c_array__")
    _, capsule = replaced.__arrow_c_device_array__()
    assert device_abi.contents(capsule).device_type == device_abi.DEVICE_TYPES[DEVICE]
    assert harrow.count(replaced, "#").to_pyarrow().to_pylist()[:4] == [3, None, 0, 1]


def test_a_device_column_can_run_on_the_cpu():
    column = pa.array(ROWS, pa.string_view())[1:]
    on_device = device_abi.ForeignColumn(column, DEVICE)
    assert not devices.kernels_launched(
        lambda: assert_same_as_cpu(on_device, column, device="cpu")
    ) & {"dfa_rows"}


def test_many_threads_share_the_device():
    column = harrow.cuda.to_device(ROWS, DEVICE)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: PATTERN.extract_all(column).to_pyarrow(), range(16)))
    assert all(result.equals(PATTERN.extract_all(pa.array(ROWS))) for result in results)


def from_buffers(kind, length, *buffers):
    return pa.Array.from_buffers(kind, length, [None, *map(pa.py_buffer, buffers)])


@pytest.mark.parametrize(
    ("column", "says"),
    [
        (from_buffers(pa.string(), 3, struct.pack("4i", 0, 900, 2, 4), b"abcd"), "run backwards"),
        (
            from_buffers(pa.string_view(), 1, struct.pack("i4s2i", 20, b"abcd", 0, 1), b"a" * 20),
            "view points outside",
        ),
        (
            pa.DictionaryArray.from_arrays(pa.array([0, -1], pa.int8()), ["a"] * 300, safe=False),
            "outside its dictionary",
        ),
    ],
    ids=["offsets", "views", "indices"],
)
def test_malformed_device_columns(column, says):
    with pytest.raises(ValueError, match=says):
        harrow.count(device_abi.ForeignColumn(column, DEVICE), "a")
    assert harrow.count(["aa"], "a", device=DEVICE) == [2]


@pytest.mark.parametrize(
    ("offsets", "shift", "says"),
    [
        ((2**63 - 1, -(2**63)), 0, "run backwards"),
        ((2**63 - 2, 2**63 - 1), 0, "larger than any memory"),
        ((0, 2**31), 0, "2 GiB"),
        ((0, 1), 4, "aligned"),
    ],
)
def test_wide_offsets_on_the_device_are_checked(offsets, shift, says):
    column = device_abi.ForeignColumn(pa.array(["a"], pa.large_string()), DEVICE)
    schema, capsule = column.__arrow_c_device_array__()
    column.__arrow_c_device_array__ = lambda: (schema, capsule)
    placed = column.place(bytes(shift) + struct.pack("2q", *offsets))
    device_abi.contents(capsule).array.buffers[1] = placed + shift
    with pytest.raises(ValueError, match=says):
        harrow.count(column, "a")


def test_another_kind_of_device_is_refused(monkeypatch):
    monkeypatch.setitem(device_abi.DEVICE_TYPES, DEVICE, 10)
    with pytest.raises(harrow.DeviceError, match="device type 10"):
        harrow.count(device_abi.ForeignColumn(pa.array(["a"]), DEVICE), "a")


@on_a_card
@pytest.mark.parametrize("waits_by", ["event", "stream"])
def test_work_comes_after_the_producers(waits_by):
    import cupy

    column = device_abi.ForeignColumn(pa.array(["bbbb", "bb"]), DEVICE)
    schema, capsule = column.__arrow_c_device_array__()
    column.__arrow_c_device_array__ = lambda: (schema, capsule)
    harrow.count(harrow.cuda.to_device(["a"]), "a")  # loading kernels would wait for every stream
    fill_late = cupy.RawKernel(
        """extern "C" __global__ void fill_late(char* text) {
             for (long long start = clock64(); clock64() - start < 400000000;) {}
             for (int i = 0; i < 6; ++i) text[i] = 'a';
           }""",
        "fill_late",
    )
    producer, consumer = cupy.cuda.Stream(non_blocking=True), cupy.cuda.Stream(non_blocking=True)
    cupy.cuda.Device().synchronize()
    with producer:
        fill_late((1,), (1,), (column.kept[-1],))
    event = producer.record()
    handle = ctypes.c_void_p(event.ptr)
    if waits_by == "event":
        device_abi.contents(capsule).sync_event = ctypes.addressof(handle)
    with harrow.cuda.use_stream(consumer if waits_by == "event" else producer):
        counts = harrow.count(column, "a")
    _, result = counts.__arrow_c_device_array__()
    memory = cupy.cuda.UnownedMemory(device_abi.contents(result).array.buffers[1], 8, result)
    assert cupy.ndarray(2, cupy.int32, cupy.cuda.MemoryPointer(memory, 0)).tolist() == [4, 2]


@on_a_card
def test_the_card_works_after_it_ran_out_of_memory():
    import cupy

    column = harrow.cuda.to_device(["a" * 1000] * 100_000)
    harrow.count(column, "a")
    harrow.release_memory()
    free_before = cupy.cuda.Device().mem_info[0]
    with pytest.raises(harrow.DeviceError, match="bytes of device memory: out of memory"):
        harrow.replace(column, "a", "b" * 20_000)
    harrow.release_memory()
    assert cupy.cuda.Device().mem_info[0] > free_before - (64 << 20)
    assert set(harrow.count(column, "a").to_pyarrow().to_pylist()) == {1000}


@on_a_card
def test_results_past_4_gib():
    column = harrow.cuda.to_device(["x" + "a" * 1000 + "y"] * 5000)
    replaced = harrow.replace(column, "a", "bc" * 500)
    assert set(harrow.count(replaced, "bc").to_pyarrow().to_pylist()) == {500_000}
    assert set(harrow.contains(replaced, "bcy").to_pyarrow().to_pylist()) == {True}
    assert set(harrow.replace(replaced, "(?:bc)+", "-").to_pyarrow().to_pylist()) == {"x-y"}


def test_results_count_their_nulls_at_every_depth():
    def exported(array):
        return [
            array.null_count,
            *(exported(c.contents) for c in array.children[: array.n_children]),
        ]

    def counted(array):
        is_struct, is_list = pa.types.is_struct(array.type), pa.types.is_list(array.type)
        fields = [array.field(i) for i in range(array.type.num_fields)] if is_struct else []
        return [array.null_count, *map(counted, [array.values] if is_list else fields)]

    column = harrow.cuda.to_device(pa.array(ROWS * 100), DEVICE)
    results = [getattr(PATTERN, name)(column, *more, **options) for name, *more, options in CALLS]
    for result in [column, *results, harrow.PatternSet([PATTERN]).extract(column)]:
        capsule = result.__arrow_c_device_array__()[1]
        assert exported(device_abi.contents(capsule).array) == counted(result.to_pyarrow())
