"""Results that stay on the device: typed fields, tensors, and a caller's memory."""

import datetime as dt

import numpy as np
import pyarrow as pa
import pytest

import harrow
from support import device_abi
from support.devices import DEVICE

ROWS = [
    "7 yes 1.5 2026-07-02 08:00 rye",
    None,
    "-",
    "-8 off 1e-320 2026-01-02 08:00 Oat",
    " ",
] * 120
LINE = harrow.grok(
    r"(?:%{INT:n:int8} %{WORD:ok:bool} %{NOTSPACE:x:float} %{TIMESTAMP_ISO8601:at:timestamp} "
    r"(?:(?<crop>[a-z]+)|(?<crop>[A-Z]\w+))|(?<n>) )"
)


def on_device(rows):
    return harrow.cuda.to_device(pa.array(rows, pa.string()), DEVICE)


def from_dlpack(array, **options):
    if DEVICE == "cuda":
        import cupy

        return cupy.from_dlpack(array, **options).get()
    return np.from_dlpack(array, **options)


@pytest.mark.parametrize("rows", [ROWS, ROWS[:1], [None], []], ids=len)
@pytest.mark.parametrize("operation", ["extract", "extract_all"])
@pytest.mark.parametrize("kind", [pa.string(), pa.large_string()], ids=str)
def test_typed_fields_stay_on_the_device(operation, rows, kind):
    def run(column):
        return getattr(LINE, operation)(column, types="n:int16", timezone="Europe/Berlin")

    got = run(harrow.cuda.to_device(pa.array(rows, kind), DEVICE))
    want = run(pa.array(rows, kind))
    assert (got.type, got.null_count) == (want.type, want.null_count)
    got.to_pyarrow().validate(full=True)
    assert got.to_pyarrow().to_pylist() == want.to_pylist()


def test_a_field_outlives_its_struct():
    times = LINE.extract(on_device(ROWS)).field("at")
    assert times.null_count == 360
    assert times.to_pyarrow()[0].as_py() == dt.datetime(2026, 7, 2, 8)
    assert harrow.count(LINE.extract(on_device(ROWS)).field(-1), "a").to_pyarrow()[3].as_py() == 1
    with pytest.raises(KeyError):
        LINE.extract(on_device(ROWS)).field("nothing")


@pytest.mark.parametrize("operation", [harrow.extract, harrow.extract_all])
def test_the_first_misfit_is_named(operation):
    column = on_device(["1 2", None, "", "3 4 5", "300 6", "400"])
    with pytest.raises(harrow.ConversionError, match="row 4: cannot read '300' in '1' as int8"):
        operation(column, r"(\d+)", types="1:int8")


def test_numbers_and_booleans_leave_as_tensors():
    column = on_device(["a1.5", "a2a", "7"] * 50)
    assert from_dlpack(harrow.count(column, "a")).tolist() == [1, 2, 0] * 50
    mask = from_dlpack(harrow.contains(column, "a"))
    assert (mask.dtype, mask.tolist()) == (bool, [True, True, False] * 50)
    numbers = from_dlpack(harrow.extract(column, r"([\d.]+)", types="1:float32").field(0))
    assert (numbers.dtype, numbers.tolist()) == ("float32", [1.5, 2, 7] * 50)
    assert from_dlpack(harrow.count(on_device([]), "a")).shape == (0,)


@pytest.mark.skipif(DEVICE == "cuda", reason="reads the tensor's address on the host")
def test_a_tensor_is_a_copy_only_on_request():
    counts = harrow.count(on_device(["aa"]), "a")
    _, capsule = counts.__arrow_c_device_array__()
    address = device_abi.contents(capsule).array.buffers[1]
    assert np.from_dlpack(counts).ctypes.data == address
    copy = np.from_dlpack(counts, copy=True)
    assert (copy.ctypes.data != address, copy.tolist()) == (True, [2])


def test_what_a_tensor_cannot_hold_is_refused():
    column = on_device(["a", None])
    with pytest.raises(BufferError, match="1 nulls"):
        harrow.count(column, "a").__dlpack__()
    with pytest.raises(BufferError, match="not string"):
        column.__dlpack__()
    with pytest.raises(BufferError, match="must be copied"):
        harrow.contains(on_device(["a"]), "a").__dlpack__(copy=False)


class Lender:
    def __init__(self, most=10**9):
        self.memory, self.lent, self.most = device_abi.ForeignColumn(None, DEVICE), {}, most

    def allocate(self, size, stream):
        if len(self.memory.kept) == self.most:
            raise MemoryError("the pool is full")
        address = self.memory.place(bytes(size))
        self.lent[address] = size
        return address

    def deallocate(self, address, size, stream):
        assert self.lent.pop(address) == size


def test_memory_comes_from_the_callers_allocator():
    lender = Lender()
    with harrow.cuda.use_allocator(lender):
        result = LINE.extract(on_device(ROWS))
    assert result.to_pyarrow().to_pylist() == LINE.extract(ROWS)
    values = device_abi.contents(capsule := result.field("x").__arrow_c_device_array__()[1])
    assert values.array.buffers[1] in lender.lent
    del result, capsule
    assert lender.lent == {}


def test_an_allocators_error_is_the_calls_and_leaks_nothing():
    column = on_device(ROWS[:5])
    for most in range(25):
        lender = Lender(most)
        with harrow.cuda.use_allocator(lender), pytest.raises(MemoryError, match="pool is full"):
            LINE.extract(column)
        assert lender.lent == {}
    with pytest.raises(TypeError, match="allocate and deallocate"):
        harrow.cuda.use_allocator(object()).__enter__()
