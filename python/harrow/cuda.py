"""Columns that stay on a GPU, through the Arrow C Device Data Interface."""

import contextlib
import operator
from collections.abc import Iterator
from typing import Any, Literal

from harrow import _core
from harrow._columns import Column, import_column
from harrow._device import DeviceArray, as_allocator, current_allocator, current_stream

__all__ = ["DeviceArray", "to_device", "use_allocator", "use_stream"]


def to_device(column: Column, device: Literal["auto", "cuda", "simulated"] = "auto") -> DeviceArray:
    """Copy a column to the current CUDA device. Results of operations on it stay there."""
    if _core.parse_device(device) == _core.Device.cpu:
        raise ValueError("to_device copies to 'cuda', not to 'cpu': use to_pyarrow() for that")
    return DeviceArray(
        import_column(column).copy_to(_core.parse_device(device), current_allocator.get())
    )


@contextlib.contextmanager
def use_stream(stream: Any) -> Iterator[None]:
    """Queue this thread's operations on device columns on a stream, and not on the default one.

    The stream is a `cudaStream_t` as an integer, or an object of CuPy, PyTorch or Numba.
    """
    if hasattr(stream, "__cuda_stream__"):
        stream = stream.__cuda_stream__()[1]
    handle = getattr(stream, "ptr", getattr(stream, "cuda_stream", stream))
    token = current_stream.set(operator.index(handle))
    try:
        yield
    finally:
        current_stream.reset(token)


@contextlib.contextmanager
def use_allocator(allocator: Any) -> Iterator[None]:
    """Take the results and scratch of this thread's operations on device columns from an allocator.

    It is a memory resource of RMM, or has `allocate(size, stream)`, which returns an address, and
    `deallocate(address, size, stream)`. There a stream is a `cudaStream_t` as an integer.
    """
    token = current_allocator.set(as_allocator(allocator))
    try:
        yield
    finally:
        current_allocator.reset(token)
