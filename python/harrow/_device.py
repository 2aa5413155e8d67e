"""Arrays on a GPU, and the stream and the memory that operations on them use."""

import contextvars
import sys
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from harrow import _core

current_stream = contextvars.ContextVar("harrow.cuda.stream", default=0)
current_allocator: contextvars.ContextVar[Any] = contextvars.ContextVar(
    "harrow.cuda.allocator", default=None
)

# With DLPack's code for each.
_TENSOR_TYPES = [
    (pa.types.is_signed_integer, 0),
    (pa.types.is_unsigned_integer, 1),
    (pa.types.is_floating, 2),
    (pa.types.is_boolean, 6),
]


@dataclass(frozen=True)
class _StreamHandle:
    handle: int

    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, self.handle


@dataclass(frozen=True)
class _RmmAllocator:
    """RMM takes no streams but its own."""

    resource: Any
    stream_type: Any

    def allocate(self, size: int, stream: int) -> int:
        return int(self.resource.allocate(size, self.stream_type(_StreamHandle(stream))))

    def deallocate(self, address: int, size: int, stream: int) -> None:
        self.resource.deallocate(address, size, self.stream_type(_StreamHandle(stream)))


def as_allocator(given: Any) -> object:
    rmm = sys.modules.get("rmm")
    if rmm is not None and isinstance(given, rmm.mr.DeviceMemoryResource):
        return _RmmAllocator(given, rmm.pylibrmm.stream.Stream)
    if given is None or (hasattr(given, "allocate") and hasattr(given, "deallocate")):
        return given
    raise TypeError(f"expected an object with allocate and deallocate, not {type(given).__name__}")


class DeviceArray:
    """An Arrow array on a GPU, for further operations or for any library that takes one."""

    __module__ = "harrow.cuda"
    __slots__ = ("_array",)

    def __init__(self, array: _core.Array) -> None:
        self._array = array

    def __len__(self) -> int:
        return len(self._array)

    def __repr__(self) -> str:
        return f"<harrow.cuda.DeviceArray of {len(self)} rows on {self._array.device().name}>"

    @property
    def type(self) -> Any:
        """As a PyArrow type."""
        return pa.DataType._import_from_c_capsule(self._array.export_device_array()[0])

    @property
    def null_count(self) -> int:
        return self._array.null_count()

    def field(self, which: str | int) -> "DeviceArray":
        """A struct's field, by its name or its place."""
        kind = self.type
        if not pa.types.is_struct(kind):
            raise TypeError(f"an array of {kind} has no fields")
        index = kind.get_field_index(kind.field(which).name) if isinstance(which, str) else which
        return DeviceArray(self._array.child(range(kind.num_fields)[index]))

    def __arrow_c_device_array__(
        self, requested_schema: object = None, **options: object
    ) -> tuple[object, object]:
        if unknown := [name for name, value in options.items() if value is not None]:
            raise NotImplementedError(f"unsupported options: {', '.join(unknown)}")
        return self._array.export_device_array()

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._array.dlpack_device()

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        """Numbers or booleans without nulls. They are complete, so any stream may read them."""
        kind = self.type
        code = next((code for is_such, code in _TENSOR_TYPES if is_such(kind)), None)
        if code is None:
            raise BufferError(f"a tensor holds numbers or booleans, not {kind}")
        if self.null_count:
            raise BufferError(f"a tensor cannot hold the array's {self.null_count} nulls")
        if dl_device is not None and tuple(dl_device) != self.__dlpack_device__():
            raise BufferError("the array stays on its device: to_pyarrow() copies it to the host")
        has_bits = pa.types.is_boolean(kind)
        if has_bits and copy is False:
            raise BufferError("booleans must be copied, as Arrow keeps them as bits")
        values = self._array.copy_as_bytes() if has_bits or copy else self._array
        return values.export_tensor(code, max(kind.bit_width, 8))

    def to_pyarrow(self) -> Any:
        """A copy on the host."""
        return pa.array(self._array.to_host())
