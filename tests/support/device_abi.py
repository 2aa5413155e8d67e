"""The Arrow C Device Data Interface from the other side, as another library would use it."""

import ctypes

import pyarrow as pa


class ArrowArray(ctypes.Structure):
    pass


ArrowArray._fields_ = [
    *(
        (name, ctypes.c_int64)
        for name in ("length", "null_count", "offset", "n_buffers", "n_children")
    ),
    ("buffers", ctypes.POINTER(ctypes.c_void_p)),
    ("children", ctypes.POINTER(ctypes.POINTER(ArrowArray))),
    ("dictionary", ctypes.POINTER(ArrowArray)),
    ("release", ctypes.c_void_p),
    ("private_data", ctypes.c_void_p),
]


class ArrowDeviceArray(ctypes.Structure):
    _fields_ = [
        ("array", ArrowArray),
        ("device_id", ctypes.c_int64),
        ("device_type", ctypes.c_int32),
        ("sync_event", ctypes.c_void_p),
        ("reserved", ctypes.c_int64 * 3),
    ]


DEVICE_TYPES = {"cuda": 2, "simulated": 12}

_get_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def contents(capsule):
    return ArrowDeviceArray.from_address(_get_pointer(capsule, b"arrow_device_array"))


class ForeignColumn:
    """A PyArrow array whose buffers have been moved to a device, by CuPy if that is a card."""

    def __init__(self, array, device, misalignment=0):
        self.array, self.device, self.misalignment = array, device, misalignment
        self.kept = []

    def __arrow_c_device_array__(self, requested_schema=None):
        schema, capsule = self.array.__arrow_c_device_array__()
        exported = contents(capsule)
        exported.device_type, exported.device_id = DEVICE_TYPES[self.device], 0
        self._move(exported.array, self.array)
        return schema, capsule

    def _move(self, exported, array):
        is_dictionary = pa.types.is_dictionary(array.type)
        buffers = [buffer and buffer.to_pybytes() for buffer in array.buffers()]
        if "view" in str(array.type) and not is_dictionary:
            buffers.append(pa.array(map(len, buffers[2:]), pa.int64()).buffers()[1].to_pybytes())
        for i in range(exported.n_buffers):
            if exported.buffers[i]:
                shift = self.misalignment if i == 2 and "view" not in str(array.type) else 0
                exported.buffers[i] = self.place(bytes(shift) + (buffers[i] or b"")) + shift
        if is_dictionary:
            self._move(exported.dictionary.contents, array.dictionary)

    def place(self, data):
        if self.device == "simulated":
            self.kept.append(ctypes.create_string_buffer(data, max(len(data), 17)))
            return ctypes.addressof(self.kept[-1])
        import cupy

        self.kept.append(cupy.asarray(memoryview(data or b"\0")))
        return self.kept[-1].data.ptr
