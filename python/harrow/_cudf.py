"""Columns in from cuDF and pylibcudf, and results back into them, all on the card."""

import sys
from typing import Any

import pyarrow as pa

from harrow import _core
from harrow._device import as_allocator, current_allocator, current_stream


def is_cudf(column: object) -> bool:
    plc, cudf = sys.modules.get("pylibcudf"), sys.modules.get("cudf")
    return plc is not None and (
        isinstance(column, plc.Column) or (cudf is not None and isinstance(column, cudf.Series))
    )


def import_from_cudf(column: Any) -> _core.Column:
    if not isinstance(column, sys.modules["pylibcudf"].Column):
        if isinstance(
            column.dtype, sys.modules["cudf"].CategoricalDtype
        ):  # it would give its codes
            column = column.astype(column.dtype.categories.dtype)
        column, _ = column.to_pylibcudf()
    # RMM's pool may hold most of the card, and leave no room for another.
    allocator = current_allocator.get() or as_allocator(
        sys.modules["rmm"].mr.get_current_device_resource()
    )
    # cuDF's lists have only 32-bit offsets.
    schema, values = column.__arrow_c_device_array__()
    return _core.Column(schema, values, current_stream.get(), allocator, True)


def _child_names(kind: Any) -> dict[str, Any]:
    """pylibcudf's columns have no names, so cuDF takes them apart."""
    if pa.types.is_struct(kind):
        return {field.name: _child_names(field.type) for field in kind}
    return {"element": _child_names(kind.value_type)} if pa.types.is_list(kind) else {}


def export_to_cudf(like: Any, array: Any) -> Any:
    """A column for a column. For a Series, another, or a DataFrame where the result has fields."""
    plc = sys.modules["pylibcudf"]
    column = plc.Column.from_arrow(array)
    if isinstance(like, plc.Column):
        return column
    kind = array.type
    has_fields = pa.types.is_struct(kind)
    fields = list(kind) if has_fields else [pa.field("result", kind)]
    names = [field.name for field in fields]
    frame = sys.modules["cudf"].DataFrame.from_pylibcudf(
        plc.Table(column.children() if has_fields else [column]),
        {"columns": names, "child_names": _child_names(pa.struct(fields)), "index": like.index},
    )
    for field in fields:
        if getattr(field.type, "tz", None):
            frame[field.name] = frame[field.name].dt.tz_localize(field.type.tz)
    if has_fields:
        return frame
    series = frame["result"]
    series.name = like.name
    return series
