"""What the `.harrow` accessors of the dataframe libraries share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from harrow._columns import Column, Result, is_arrow_or_series
from harrow._dialects import Dialect, choose_dialect
from harrow._functions import compile
from harrow._pairs import pairs
from harrow._pattern import Pattern
from harrow._pattern_set import PatternSet
from harrow._prepared import PatternColumn


@dataclass(frozen=True)
class Call:
    """An operation with all its arguments but the column. It can be pickled for a worker."""

    pattern: Pattern | PatternSet | PatternColumn | None  # which `pairs` has not
    operation: str
    arguments: tuple[Any, ...]
    options: dict[str, Any]

    def __call__(self, column: Column) -> Result:
        function = pairs if self.pattern is None else getattr(self.pattern, self.operation)
        return function(column, *self.arguments, **self.options)

    def empty_result(self) -> Any:
        """The result for no strings, for a query that must know its types before it has data."""
        if self.pattern is None and self.arguments[0] is None:
            raise ValueError("a lazy query must know its columns before its data: give the keys")
        if self.options.get("expand"):
            raise ValueError(
                "with expand=True the data decides the columns, and a lazy query must know them "
                "first: take the items of the list instead"
            )
        return self(pa.array([], pa.string()))


@dataclass(frozen=True)
class CallByRow:
    """A `Call` that still lacks its column of patterns."""

    flags: int
    dialect: Dialect
    operation: str
    arguments: tuple[Any, ...]
    options: dict[str, Any]

    def given(self, patterns: Column) -> Call:
        by_row = PatternColumn(patterns, self.flags, self.dialect, Pattern)
        return Call(by_row, self.operation, self.arguments, self.options)


def _method(operation: str) -> Callable[..., Any]:
    def method(
        self: "Accessor",
        pattern: Any,
        *arguments: Any,
        flags: int = 0,
        dialect: Dialect | None = None,
        **options: Any,
    ) -> Any:
        if self._is_column(pattern):
            call = CallByRow(flags, choose_dialect(dialect, None), operation, arguments, options)
            return self._apply_by_row(call, pattern)
        if isinstance(pattern, PatternSet) and flags:
            raise ValueError(f"give the flags where {pattern!r} is compiled")
        dialect = choose_dialect(dialect, pattern)
        compiled = (
            pattern if isinstance(pattern, PatternSet) else compile(pattern, flags, dialect=dialect)
        )
        if not hasattr(compiled, operation):
            raise TypeError(f"a {type(compiled).__name__} has no operation '{operation}'")
        return self._apply(Call(compiled, operation, arguments, options))

    method.__name__ = operation
    method.__doc__ = f"The pattern's or pattern set's `{operation}`, on this column."
    return method


class Accessor:
    """Each operation as a method that takes the pattern, and then the operation's own options."""

    def __init__(self, column: Any) -> None:
        self._column = column

    def _apply(self, call: Call) -> Any:
        return call(self._column)

    def _is_column(self, pattern: object) -> bool:
        return is_arrow_or_series(pattern)

    def _apply_by_row(self, call: CallByRow, patterns: Any) -> Any:
        return self._apply(call.given(patterns))

    def pairs(self, keys: str | list[str] | None = None, **options: Any) -> Any:
        """`harrow.pairs` on this column."""
        return self._apply(Call(None, "pairs", (keys,), options))

    contains = _method("contains")
    match = _method("match")
    fullmatch = _method("fullmatch")
    count = _method("count")
    find = _method("find")
    findall = _method("findall")
    extract = _method("extract")
    extract_all = _method("extract_all")
    spans = _method("spans")
    replace = _method("replace")
    split = _method("split")
    rsplit = _method("rsplit")
    count_each = _method("count_each")
    first = _method("first")
    which = _method("which")
    hits = _method("hits")
    redact = _method("redact")
