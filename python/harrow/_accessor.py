"""What the `.harrow` accessors of the dataframe libraries share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from harrow._columns import Column, Result
from harrow._dialects import Dialect, choose_dialect
from harrow._functions import AnyPattern, compile
from harrow._pattern import Pattern
from harrow._pattern_set import PatternSet


@dataclass(frozen=True)
class Call:
    """An operation with all its arguments but the column. It can be pickled for a worker."""

    pattern: Pattern | PatternSet
    operation: str
    arguments: tuple[Any, ...]
    options: dict[str, Any]

    def __call__(self, column: Column) -> Result:
        return getattr(self.pattern, self.operation)(column, *self.arguments, **self.options)

    def empty_result(self) -> Any:
        """The result for no strings, for a query that must know its types before it has data."""
        if self.options.get("expand"):
            raise ValueError(
                "with expand=True the data decides the columns, and a lazy query must know them "
                "first: take the items of the list instead"
            )
        return self(pa.array([], pa.string()))


def _method(operation: str) -> Callable[..., Any]:
    def method(
        self: "Accessor",
        pattern: "AnyPattern | PatternSet",
        *arguments: Any,
        flags: int = 0,
        dialect: Dialect | None = None,
        **options: Any,
    ) -> Any:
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
    first = _method("first")
    which = _method("which")
    hits = _method("hits")
    redact = _method("redact")
