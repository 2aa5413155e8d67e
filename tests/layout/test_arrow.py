"""SoA views against PyArrow, through the C Data Interface."""

import ctypes

import pyarrow as pa
import pytest

from layout.toolchain import ROOT, build

PERSON = pa.struct(
    [
        ("age", pa.int16()),
        ("name", pa.string()),
        ("home", pa.struct([("x", pa.float32()), ("y", pa.float32())])),
        ("story", pa.large_string()),
    ]
)


def people(count):
    return [
        {"age": -i, "name": f"né {i}", "home": {"x": i / 2, "y": 1.0}, "story": "." * i}
        for i in range(count)
    ]


class Bridge:
    def __init__(self, path):
        self.library = ctypes.CDLL(str(path))
        self.library.pass_through_view.restype = ctypes.c_bool
        self.schema = (ctypes.c_int64 * 9)()
        self.array = (ctypes.c_int64 * 10)()
        self.addresses = ctypes.addressof(self.array), ctypes.addressof(self.schema)

    def take(self):
        result = pa.Array._import_from_c(*self.addresses)
        result.validate(full=True)
        return result

    def make_people(self, count):
        self.library.make_people(count, self.schema, self.array)
        return self.take()

    def pass_through_view(self, data):
        data._export_to_c(*self.addresses)
        reason = ctypes.create_string_buffer(200)
        if not self.library.pass_through_view(
            self.schema, self.array, reason, ctypes.c_size_t(200)
        ):
            raise ValueError(reason.value.decode())
        return self.take()


@pytest.fixture(scope="module")
def bridge(tmp_path_factory):
    library = tmp_path_factory.mktemp("arrow") / "bridge.so"
    build("g++", "-shared", "-fPIC", ROOT / "tests" / "layout" / "arrow_bridge.cpp", "-o", library)
    return Bridge(library)


@pytest.mark.parametrize("count", [0, 1, 100])
def test_pyarrow_reads_a_vector(bridge, count):
    records = bridge.make_people(count)
    assert records.to_pylist() == people(count)
    assert records.field("story").type == pa.large_string()
    assert records.field("age").type == pa.int16()


def test_a_round_trip_shares_every_buffer(bridge):
    def addresses(array):
        return [buffer.address for buffer in array.buffers() if buffer is not None]

    records = pa.array(people(20), PERSON)
    result = bridge.pass_through_view(records)
    assert result.to_pylist() == people(20)
    assert addresses(result) == addresses(records)


@pytest.mark.parametrize(("start", "stop"), [(3, 11), (19, 20), (5, 5)])
def test_slices_of_slices(bridge, start, stop):
    columns = pa.array(people(22), PERSON)[2:].flatten()
    records = pa.StructArray.from_arrays(columns, fields=list(PERSON))[start:stop]
    assert bridge.pass_through_view(records).to_pylist() == people(22)[2:][start:stop]


def test_a_record_batch_with_other_columns_in_another_order(bridge):
    batch = pa.RecordBatch.from_struct_array(pa.array(people(4), PERSON))
    batch = batch.append_column("extra", pa.nulls(4)).select([4, 3, 2, 1, 0])
    assert bridge.pass_through_view(batch).to_pylist() == people(4)


def test_the_array_lives_as_long_as_the_view(bridge):
    before = pa.total_allocated_bytes()
    result = bridge.pass_through_view(pa.array(people(50), PERSON))
    assert pa.total_allocated_bytes() > before
    del result
    assert pa.total_allocated_bytes() == before


def test_nulls_are_refused_only_within_the_slice(bridge):
    rows = people(12)
    rows[9]["home"]["y"] = None
    records = pa.array(rows, PERSON)
    assert bridge.pass_through_view(records[:9]).to_pylist() == people(9)
    with pytest.raises(ValueError, match=r"column 'home\.y' has nulls"):
        bridge.pass_through_view(records[8:10])


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (pa.array([1]), "the Arrow array has format 'l', but the record needs '\\+s'"),
        (pa.array([{"age": 1}]), "column 'age' has format 'l', but the record needs 's'"),
        (pa.array([{"years": 1}]), "has no column 'age'"),
        (pa.record_batch({"age": pa.array([1]).dictionary_encode()}), "dictionary-encoded"),
    ],
)
def test_other_types_are_refused(bridge, data, reason):
    with pytest.raises(ValueError, match=reason):
        bridge.pass_through_view(data)
