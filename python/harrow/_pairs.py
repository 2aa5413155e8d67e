"""`key=value` text, known as logfmt, as fields."""

from collections.abc import Iterable, Mapping

from harrow import _core
from harrow._columns import Column, Result, import_column, in_library_of
from harrow._fields import OnError, Types, Typing, Year, Zone, to_records


def pairs(
    column: Column,
    keys: str | Iterable[str] | None = None,
    *,
    types: Types = None,
    on_error: OnError = "raise",
    year: Year = None,
    timezone: Zone = None,
) -> Result:
    """A struct with a field for each of `keys`, or else for each key of the column and `types`.

    A row without any pair is null. The other options are those of `extract`.
    """
    source, reader = import_column(column), _core.Pairs()
    if keys is None:
        reader.add_keys_of(source)
        if isinstance(types, str):
            reader.add_keys_of_types(types)
        keys = map(str, types) if isinstance(types, Mapping) else []
    for key in [keys] if isinstance(keys, str) else keys:
        reader.add_key(key)
    Typing(types, on_error, year, timezone).apply(reader)
    return in_library_of(column, to_records(reader, *reader.extract(source, on_error == "null")))
