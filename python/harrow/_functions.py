"""Each operation as a function of a column and a pattern, with a cache of compiled patterns."""

import functools
import re
from typing import Any, TypeAlias

from harrow import _core
from harrow._arguments import Groups
from harrow._columns import Column, Result, is_arrow_or_series
from harrow._dialects import Dialect, choose_dialect
from harrow._fields import OnError, Types, Year, Zone
from harrow._hosts.jobs import forget_jobs
from harrow._pattern import Device, Pattern
from harrow._prepared import PatternColumn, forget_patterns_by_row

AnyPattern: TypeAlias = "str | re.Pattern[str] | Pattern"
Patterns: TypeAlias = "AnyPattern | Column"

_cached = functools.lru_cache(maxsize=256)(Pattern)


def compile(
    pattern: AnyPattern,
    flags: int = 0,
    *,
    dialect: Dialect | None = None,
    max_compiled_bytes: int = _core.DEFAULT_COMPILED_BYTES,
    max_steps: int = _core.DEFAULT_STEPS_PER_ROW,
) -> Pattern:
    """Compile a pattern. Raises `PatternError` or `LimitError`.

    The dialect is `python` unless given: `re2` for DuckDB and PyArrow, `rust` for Polars, or `java`
    for Spark.
    """
    dialect = choose_dialect(dialect, pattern)
    if isinstance(pattern, Pattern):
        if not flags:
            return pattern
        if type(pattern) is not Pattern:
            raise ValueError(f"give the flags where {pattern!r} is compiled")
        max_compiled_bytes = max(max_compiled_bytes, pattern.max_compiled_bytes)
        max_steps = max(max_steps, pattern.max_steps)
        flags |= pattern.flags
        pattern = pattern.pattern
    build = _cached if isinstance(pattern, str | re.Pattern) else Pattern
    return build(pattern, flags, max_compiled_bytes, max_steps, dialect)


def _resolve(pattern: Any, flags: int, dialect: Dialect | None) -> Pattern | PatternColumn:
    if isinstance(pattern, str | Pattern) or not is_arrow_or_series(pattern):
        return compile(pattern, flags, dialect=dialect)
    return PatternColumn(pattern, flags, choose_dialect(dialect, None), Pattern)


def release_memory() -> None:
    """Empty the cache of compiled patterns, and give spare buffers back to the system."""
    _cached.cache_clear()
    forget_patterns_by_row()
    forget_jobs()
    _core.release_memory()


def contains(
    column: Column,
    pattern: Patterns,
    *,
    flags: int = 0,
    dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """Whether the pattern matches anywhere in each row."""
    return _resolve(pattern, flags, dialect).contains(column, device=device)


def match(
    column: Column,
    pattern: Patterns,
    *,
    flags: int = 0,
    dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """Whether the pattern matches at each row's start."""
    return _resolve(pattern, flags, dialect).match(column, device=device)


def fullmatch(
    column: Column,
    pattern: Patterns,
    *,
    flags: int = 0,
    dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """Whether the pattern matches the whole of each row."""
    return _resolve(pattern, flags, dialect).fullmatch(column, device=device)


def count(
    column: Column,
    pattern: Patterns,
    *,
    flags: int = 0,
    dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """The number of matches in each row."""
    return _resolve(pattern, flags, dialect).count(column, device=device)


def find(
    column: Column,
    pattern: Patterns,
    *,
    flags: int = 0,
    dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """Where each row's first match starts, or -1."""
    return _resolve(pattern, flags, dialect).find(column, device=device)


def findall(
    column: Column,
    pattern: Patterns,
    *,
    expand: bool = False,
    flags: int = 0,
    dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """A list for each row, as `re.findall`."""
    return _resolve(pattern, flags, dialect).findall(column, expand=expand, device=device)


def extract(
    column: Column,
    pattern: Patterns,
    groups: Groups = None,
    *,
    types: Types = None,
    on_error: OnError = "raise",
    year: Year = None,
    timezone: Zone = None,
    flags: int = 0,
    dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """A struct of the first match's groups for each row."""
    return _resolve(pattern, flags, dialect).extract(
        column, groups, types=types, on_error=on_error, year=year, timezone=timezone, device=device
    )


def extract_all(
    column: Column,
    pattern: Patterns,
    groups: Groups = None,
    *,
    types: Types = None,
    on_error: OnError = "raise",
    year: Year = None,
    timezone: Zone = None,
    flags: int = 0,
    dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """A list for each row, with a struct of groups for each match."""
    return _resolve(pattern, flags, dialect).extract_all(
        column, groups, types=types, on_error=on_error, year=year, timezone=timezone, device=device
    )


def spans(
    column: Column,
    pattern: Patterns,
    *,
    flags: int = 0,
    dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """For each row, match and group, `{start, end}` or null."""
    return _resolve(pattern, flags, dialect).spans(column, device=device)


def replace(
    column: Column,
    pattern: Patterns,
    replacement: str | bytes,
    count: int = 0,
    literal: bool = False,
    *,
    flags: int = 0,
    dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """Each row with its matches replaced, as by `re.sub`."""
    return _resolve(pattern, flags, dialect).replace(
        column, replacement, count, literal, device=device
    )


def split(
    column: Column,
    pattern: Patterns,
    maxsplit: int = 0,
    *,
    expand: bool = False,
    flags: int = 0,
    dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """A list for each row, as the dialect splits."""
    return _resolve(pattern, flags, dialect).split(column, maxsplit, expand=expand, device=device)


def rsplit(
    column: Column,
    pattern: Patterns,
    maxsplit: int = 0,
    *,
    expand: bool = False,
    flags: int = 0,
    dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """As `split`, but at the last `maxsplit` matches."""
    return _resolve(pattern, flags, dialect).rsplit(column, maxsplit, expand=expand, device=device)
