"""Extraction into named and typed fields."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

import pyarrow as pa

from harrow import _core
from harrow._columns import Column, Result, import_column, in_library_of

Types: TypeAlias = str | Mapping[str, str | type] | Mapping[int, str | type] | None
OnError: TypeAlias = Literal["raise", "null"]
Year: TypeAlias = int | Literal["recent"] | None


def _spelling(kind: str | type) -> str:
    if isinstance(kind, type):
        return "timestamp" if kind.__name__ == "datetime" else kind.__name__
    if not isinstance(kind, str):
        raise TypeError(f"expected a type's name, such as 'int32', not {kind!r}")
    return kind


def extract_fields(
    extractor: _core.Extractor,
    column: Column,
    types: Types,
    on_error: OnError,
    year: Year,
    device: str,
) -> Result:
    """Sets the types on `extractor`, so that must be the caller's own copy."""
    if on_error not in ("raise", "null"):
        raise ValueError(f"on_error is 'raise' or 'null', not {on_error!r}")
    if isinstance(types, str):
        extractor.set_types(types)
    elif isinstance(types, Mapping):
        for name, kind in types.items():
            extractor.set_type(str(name), _spelling(kind))
    elif types is not None:
        raise TypeError(f"expected a dict or a str as types, not {type(types).__name__}")
    if year is not None:
        extractor.set_year(str(year))
    matches, fields = extractor.extract(
        import_column(column), _core.parse_device(device), on_error == "null"
    )
    arrays = [pa.array(field) for field in fields]
    struct = pa.struct(zip(extractor.fields(), (array.type for array in arrays), strict=True))
    groups = pa.array(matches)
    records = pa.Array.from_buffers(struct, len(groups), groups.buffers()[:1], children=arrays)
    return in_library_of(column, records)
