"""Operations that keep their state between calls, and patterns that come from a column."""

import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from harrow import _core
from harrow._arguments import group_list, natural, utf8_of
from harrow._columns import Column, Result, export_like, import_column
from harrow._dialects import Dialect

if TYPE_CHECKING:
    from harrow._pattern import Pattern
    from harrow._pattern_set import PatternSet


def _request(
    owner: type, operation: str, arguments: tuple[Any, ...], options: dict[str, Any]
) -> tuple[Any, ...]:
    """What `_core.Request` takes, from a call of the owner's method without its column."""
    method = getattr(owner, operation, None)
    if not callable(method) or "column" not in inspect.signature(method).parameters:
        raise ValueError(f"a {owner.__name__} has no operation '{operation}'")
    bound = inspect.signature(method).bind(None, None, *arguments, **options)
    bound.apply_defaults()
    given = bound.arguments
    if given.get("types") is not None or given.get("device") not in ("auto", "cpu"):
        raise ValueError("this runs on the CPU and gives text: leave out types and device")
    texts = given.get("replacements", [given.get("replacement", "")])
    return (
        operation,
        tuple(group_list(given.get("groups"))),
        tuple(map(utf8_of, [texts] if isinstance(texts, str | bytes) else texts)),
        natural(given.get("count", given.get("maxsplit", 0)), "the count"),
        bool(given.get("literal")),
        bool(given.get("expand")),
        False,
    )


class Prepared:
    """One operation with its arguments, to call on column after column.

    It keeps what a method works out anew for each call: the choice of engines, the template, and
    each thread's scratch and what that has learnt of the data. It is safe to share between threads.
    """

    __module__ = "harrow"
    __slots__ = ("_compiled", "_given", "_threads")

    def __init__(
        self,
        pattern: "Pattern | PatternSet",
        operation: str,
        arguments: tuple[Any, ...],
        options: dict[str, Any],
        threads: int,
    ) -> None:
        self._given = pattern, operation, arguments, options, threads
        self._threads = natural(threads, "threads")
        request = _core.Request(*_request(type(pattern), operation, arguments, options))
        self._compiled = _core.Prepared(pattern._compiled, request)

    def __reduce__(self) -> tuple[type["Prepared"], tuple[object, ...]]:
        return Prepared, self._given

    def __call__(self, column: Column) -> Result:
        return export_like(column, self._compiled.run(import_column(column), self._threads))


@functools.lru_cache(maxsize=8)
def _prepare_by_row(request: tuple[Any, ...], dialect: Dialect, flags: int) -> _core.PreparedByRow:
    return _core.PreparedByRow(_core.Request(*request), _core.parse_dialect(dialect), flags)


def forget_patterns_by_row() -> None:
    _prepare_by_row.cache_clear()


class PatternColumn:
    """Has the methods of `like`, and matches each row with the pattern in the same row."""

    def __init__(self, patterns: Column, flags: int, dialect: Dialect, like: type) -> None:
        self._patterns = patterns
        self._settings = dialect, natural(flags, "flags", 2**31 - 1)
        self._like = like

    def __getattr__(self, operation: str) -> Callable[..., Result]:
        def run(column: Column, *arguments: Any, **options: Any) -> Result:
            request = _request(self._like, operation, arguments, options)
            columns = import_column(column), import_column(self._patterns)
            return export_like(column, _prepare_by_row(request, *self._settings).run(*columns, 0))

        return run
