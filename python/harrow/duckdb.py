"""Harrow in DuckDB: a native extension for `connect`, and Python functions for any connection."""

from collections.abc import Callable
from typing import Any

import pyarrow as pa

from harrow._arguments import Groups
from harrow._dialects import Dialect
from harrow._fields import OnError, Types, Year
from harrow._functions import AnyPattern, compile
from harrow._hosts.duckdb import connect, extension_path, has_extension, shell_script
from harrow._pattern import Pattern

__all__ = ["connect", "extension_path", "register", "register_extract", "shell_script"]


def _fields_as_lists(records: Any) -> Any:
    import numpy as np  # DuckDB's functions need it too, and harrow otherwise does not

    rows, width = len(records), records.type.num_fields
    row_by_row = np.arange(rows * width).reshape(width, rows).T.ravel()
    items = pa.concat_arrays(records.flatten()).take(row_by_row)
    offsets = np.arange(rows + 1, dtype=np.int32) * width
    return pa.ListArray.from_arrays(offsets, items, mask=records.is_null())


def _extract(pattern: Pattern, text: Any) -> Any:
    return _fields_as_lists(pattern.extract(text))


def _extract_all(pattern: Pattern, text: Any) -> Any:
    matches = pattern.extract_all(text)
    groups = _fields_as_lists(matches.values)
    return pa.ListArray.from_arrays(matches.offsets, groups, mask=matches.is_null())


def _findall(pattern: Pattern, text: Any) -> Any:
    if pattern.groups > 1:
        raise ValueError("harrow_findall takes at most one group: use harrow_extract_all")
    return pattern.findall(text)


# What each does with a compiled pattern and the text, and the type that it returns.
_FUNCTIONS: dict[str, tuple[Callable[..., Any], str]] = {
    "contains": (Pattern.contains, "BOOLEAN"),
    "match": (Pattern.match, "BOOLEAN"),
    "fullmatch": (Pattern.fullmatch, "BOOLEAN"),
    "count": (Pattern.count, "INTEGER"),
    "find": (Pattern.find, "INTEGER"),
    "findall": (_findall, "VARCHAR[]"),
    "extract": (_extract, "VARCHAR[]"),
    "extract_all": (_extract_all, "VARCHAR[][]"),
    "split": (Pattern.split, "VARCHAR[]"),
    "replace": (Pattern.replace, "VARCHAR"),
}


def _with_offsets(column: Any) -> Any:
    """DuckDB can be set to pass views, from which PyArrow cannot take rows, nor always cast."""
    if pa.types.is_string_view(column.type):
        column = compile("(?!)").replace(column, "")
    return column.combine_chunks()


def _evaluate(operation: Callable[..., Any], dialect: Dialect, *arguments: Any) -> Any:
    """DuckDB passes even a constant as a column, so this runs once for each distinct setting."""
    text, *settings = (_with_offsets(column) for column in arguments)

    def run(rows: Any, pattern: str | None, *more: str | None) -> Any:
        if pattern is None or None in more:
            rows, pattern, more = pa.nulls(len(rows), rows.type), "()", ("",) * len(more)
        return operation(compile(pattern, dialect=dialect), rows, *more)

    distinct = [setting.unique() for setting in settings]
    if all(len(values) == 1 for values in distinct):
        return run(text, *(values[0].as_py() for values in distinct))
    rows_by_setting: dict[tuple[str | None, ...], list[int]] = {}
    for row, setting in enumerate(zip(*(column.to_pylist() for column in settings), strict=True)):
        rows_by_setting.setdefault(setting, []).append(row)
    results = [run(text.take(rows), *setting) for setting, rows in rows_by_setting.items()]
    order = [row for rows in rows_by_setting.values() for row in rows]
    return pa.concat_arrays(results).take(sorted(range(len(order)), key=order.__getitem__))


def _create(connection: Any, name: str, function: Any, arity: int, returns: Any) -> None:
    # A row without a match gives null, which DuckDB allows only with this handling.
    connection.create_function(
        name, function, ["VARCHAR"] * arity, returns, type="arrow", null_handling="special"
    )


def register(connection: Any, *, dialect: Dialect = "python") -> None:
    """Add `harrow_contains(text, pattern)` and a function like it for each other operation.

    `harrow_extract` gives the groups as a list, since a function's type cannot depend on its
    arguments. `harrow_replace` takes the replacement third. DuckDB's own dialect is `re2`.
    """
    compile("", dialect=dialect)  # refuses an unknown one now, not in a query

    def function_for(operation: Callable[..., Any]) -> Callable[..., Any]:
        if operation is Pattern.replace:
            return lambda text, pattern, template: _evaluate(
                operation, dialect, text, pattern, template
            )
        return lambda text, pattern: _evaluate(operation, dialect, text, pattern)

    is_native = has_extension(connection)
    if is_native and dialect == "python":
        return
    for name, (operation, returns) in _FUNCTIONS.items():
        parameters = (
            "text, pattern, replacement" if operation is Pattern.replace else "text, pattern"
        )
        own = f"harrow_{dialect}_{name}" if is_native else f"harrow_{name}"
        _create(connection, own, function_for(operation), parameters.count(",") + 1, returns)
        if is_native:
            connection.execute(
                f"CREATE TEMP MACRO harrow_{name}({parameters}) AS {own}({parameters})"
            )


def register_extract(
    connection: Any,
    name: str,
    pattern: AnyPattern,
    groups: Groups = None,
    *,
    types: Types = None,
    on_error: OnError = "raise",
    year: Year = None,
    flags: int = 0,
    dialect: Dialect | None = None,
) -> None:
    """Add `name(text)`, which gives one pattern's groups or grok fields as a typed struct."""
    compiled = compile(pattern, flags, dialect=dialect)

    def extract(text: Any) -> Any:
        return compiled.extract(text, groups, types=types, on_error=on_error, year=year)

    empty = pa.table({"result": extract(pa.array([], pa.string()))})
    _create(connection, name, extract, 1, connection.from_arrow(empty).types[0])
