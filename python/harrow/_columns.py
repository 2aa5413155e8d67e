"""Columns in from the caller's library, and results back into it.

Polars, pandas and cuDF are never imported here: whoever holds one of their series has done that.
"""

import sys
from collections.abc import Iterable
from typing import Any, Protocol, TypeAlias

import pyarrow as pa

from harrow import _core
from harrow._cudf import export_to_cudf, import_from_cudf, is_cudf
from harrow._device import DeviceArray, current_allocator, current_stream


class ArrowArray(Protocol):
    def __arrow_c_array__(self) -> tuple[object, object]: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...


class ArrowDeviceArray(Protocol):
    def __arrow_c_device_array__(self) -> tuple[object, object]: ...


# Older versions put the bare codes of these in a stream.
_POLARS_CODED = ("Categorical", "Enum")

Column: TypeAlias = ArrowArray | ArrowDeviceArray | ArrowStream | Iterable[str | bytes | None]
# Of the same library as the column, which no one annotation can say.
Result: TypeAlias = Any


def _is_series(column: object, library: str) -> bool:
    module = sys.modules.get(library)
    return module is not None and isinstance(column, module.Series)


def is_arrow_or_series(value: object) -> bool:
    has_capsule = hasattr(value, "__arrow_c_array__") or hasattr(value, "__arrow_c_stream__")
    return has_capsule or _is_series(value, "pandas")


def _from_values(values: Any) -> Any:
    # PyArrow would cut NumPy's fixed-width strings at their first NUL.
    if getattr(getattr(values, "dtype", None), "kind", None) in ("S", "U") and not _is_series(
        values, "pandas"
    ):
        values = values.tolist()
    try:
        array = pa.array(values, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError) as error:
        raise TypeError(f"expected a column of str, bytes or None: {error}") from error
    # pandas reads a column that was left blank as numbers, all NaN.
    is_blank = pa.types.is_floating(array.type) and array.null_count == len(array)
    return pa.nulls(len(array)) if is_blank else array


def import_column(column: Column) -> _core.Column:
    source: Any = column
    if isinstance(source, pa.Array) and getattr(source, "is_cpu", True):  # the quickest way in
        return _core.Column(*source.__arrow_c_array__())
    if is_cudf(source):
        return import_from_cudf(source)
    if _is_series(source, "pandas") or isinstance(source, list | tuple):
        source = _from_values(source)
    if _is_series(source, "polars") and source.dtype.base_type().__name__ in _POLARS_CODED:
        source = source.to_arrow()
    if hasattr(source, "__arrow_c_device_array__"):
        schema, array = source.__arrow_c_device_array__()
        return _core.Column(schema, array, current_stream.get(), current_allocator.get(), False)
    if hasattr(source, "__arrow_c_array__"):
        return _core.Column(*source.__arrow_c_array__())
    if hasattr(source, "__arrow_c_stream__"):
        return _core.Column(source.__arrow_c_stream__())
    if isinstance(source, Iterable) and not isinstance(source, str | bytes | bytearray | dict):
        return import_column(_from_values(source))
    raise TypeError(
        "expected a column (an Arrow array, a Polars, pandas or cuDF Series, or a list of str), "
        f"not {type(source).__name__}"
    )


def export_like(column: Any, result: _core.Array) -> Result:
    is_on_host = result.device() == _core.Device.cpu
    return in_library_of(column, to_pyarrow(result) if is_on_host else DeviceArray(result))


def to_pyarrow(result: _core.Array) -> Any:
    """What `pa.array` would do, without its many tests for other kinds of input."""
    return pa.Array._import_from_c_capsule(*result.__arrow_c_array__())


def in_library_of(column: Any, array: Any) -> Result:
    if isinstance(column, pa.Array):
        return array
    if is_cudf(column):
        return export_to_cudf(column, array)
    if isinstance(column, pa.ChunkedArray):
        return pa.chunked_array([array])
    if isinstance(column, list | tuple):
        return array.to_pylist()
    if _is_series(column, "polars"):
        return sys.modules["polars"].Series(column.name, array)
    if _is_series(column, "pandas"):
        pandas = sys.modules["pandas"]
        values = pandas.arrays.ArrowExtensionArray(array)
        return pandas.Series(values, index=column.index, name=column.name)
    return array
