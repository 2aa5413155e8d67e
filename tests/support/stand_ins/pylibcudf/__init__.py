"""A stand-in for the part of pylibcudf that Harrow calls, on the simulator."""

from types import SimpleNamespace

import pyarrow as pa
import rmm  # noqa: F401

from support import device_abi

_CPU = 1
strings = SimpleNamespace(findall=SimpleNamespace(findall=object(), find_re=object()))


def _as_in_libcudf(kind):
    """It keeps no names and no zones."""
    assert not pa.types.is_large_list(kind)
    if pa.types.is_struct(kind):
        return pa.struct((str(i), _as_in_libcudf(field.type)) for i, field in enumerate(kind))
    if pa.types.is_list(kind):
        return pa.list_(_as_in_libcudf(kind.value_type))
    return pa.timestamp(kind.unit) if pa.types.is_timestamp(kind) else kind


class Column:
    def __init__(self, array):
        self.array = array.view(_as_in_libcudf(array.type))

    @staticmethod
    def from_arrow(obj, dtype=None, stream=None, mr=None):
        schema, capsule = obj.__arrow_c_device_array__()
        exported = device_abi.contents(capsule)
        assert exported.array.null_count >= 0
        exported.device_type, exported.device_id = _CPU, -1
        array = pa.Array._import_from_c_device_capsule(schema, capsule)
        array.validate(full=True)
        return Column(array)

    def __arrow_c_device_array__(self, requested_schema=None, **kwargs):
        schema, capsule = self.array.__arrow_c_device_array__()
        exported = device_abi.contents(capsule)
        exported.device_type, exported.device_id = device_abi.DEVICE_TYPES["simulated"], 0
        return schema, capsule

    def children(self):
        return [Column(self.array.field(i)) for i in range(self.array.type.num_fields)]

    def to_arrow(self, metadata=None, stream=None):
        return self.array


class Table:
    def __init__(self, columns):
        self._columns = columns

    def columns(self):
        return self._columns
