"""Extraction into named and typed fields."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any, Literal, TypeAlias

import pyarrow as pa

from harrow import _core
from harrow._columns import Column, Result, export_like, import_column, in_library_of

Types: TypeAlias = str | Mapping[str, str | type] | Mapping[int, str | type] | None
OnError: TypeAlias = Literal["raise", "null"]
Year: TypeAlias = int | Literal["recent"] | None
Zone: TypeAlias = str | tzinfo | None


def _spelling(kind: str | type) -> str:
    if isinstance(kind, type):
        return "timestamp" if kind.__name__ == "datetime" else kind.__name__
    if not isinstance(kind, str):
        raise TypeError(f"expected a type's name, such as 'int32', not {kind!r}")
    return kind


@dataclass(frozen=True)
class Typing:
    """The options of `extract`, `extract_all` and `pairs` that concern types."""

    types: Types
    on_error: OnError
    year: Year
    timezone: Zone

    def apply(self, extractor: _core.FieldList) -> None:
        if self.on_error not in ("raise", "null"):
            raise ValueError(f"on_error is 'raise' or 'null', not {self.on_error!r}")
        if isinstance(self.types, str):
            extractor.set_types(self.types)
        elif isinstance(self.types, Mapping):
            for name, kind in self.types.items():
                extractor.set_type(str(name), _spelling(kind))
        elif self.types is not None:
            raise TypeError(f"expected a dict or a str as types, not {type(self.types).__name__}")
        if self.year is not None:
            extractor.set_year(str(self.year))
        if self.timezone is not None:
            extractor.set_zone(str(self.timezone))


def extract_fields(
    extractor: _core.Extractor, column: Column, typing: Typing, device: str, *, wants_all: bool
) -> Result:
    """Sets the types on `extractor`, so that must be the caller's own copy."""
    typing.apply(extractor)
    source, chosen = import_column(column), _core.parse_device(device)
    request = source, wants_all, typing.on_error == "null"
    if source.device() != _core.Device.cpu and chosen in (_core.Device.auto, source.device()):
        return export_like(column, extractor.extract_on_device(*request))
    return in_library_of(column, to_records(extractor, *extractor.extract(*request, chosen)))


def to_records(
    names: _core.FieldList, found: _core.Array, fields: list[_core.Array | _core.Values]
) -> Any:
    """An array of the shape of `found`, a struct or a list of them, with these fields."""
    arrays = [pa.array(field) for field in fields]
    struct = pa.struct(zip(names.fields(), (array.type for array in arrays), strict=True))
    matches = pa.array(found)
    is_list = not pa.types.is_struct(matches.type)
    groups = matches.values if is_list else matches
    records = pa.Array.from_buffers(struct, len(groups), groups.buffers()[:1], children=arrays)
    if is_list:
        lists = (pa.large_list if pa.types.is_large_list(matches.type) else pa.list_)(struct)
        records = pa.Array.from_buffers(
            lists, len(matches), matches.buffers()[:2], children=[records]
        )
    return records
