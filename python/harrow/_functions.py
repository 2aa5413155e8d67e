"""Each operation as a function of a column and a pattern, with a cache of compiled patterns."""

import functools
import re
from typing import TypeAlias

from harrow import _core
from harrow._columns import Column, Result
from harrow._dialects import Dialect, choose_dialect
from harrow._fields import OnError, Types, Year
from harrow._pattern import Device, Groups, Pattern

AnyPattern: TypeAlias = "str | re.Pattern[str] | Pattern"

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


def release_memory() -> None:
    """Empty the cache of compiled patterns, and give spare buffers back to the system."""
    _cached.cache_clear()
    _core.release_memory()


def contains(
    column: Column, pattern: AnyPattern, *, flags: int = 0, dialect: Dialect | None = None, device: Device = "auto"
) -> Result:
    """Whether the pattern matches anywhere in each row."""
    return compile(pattern, flags, dialect=dialect).contains(column, device=device)


def match(
    column: Column, pattern: AnyPattern, *, flags: int = 0, dialect: Dialect | None = None, device: Device = "auto"
) -> Result:
    """Whether the pattern matches at each row's start."""
    return compile(pattern, flags, dialect=dialect).match(column, device=device)


def fullmatch(
    column: Column, pattern: AnyPattern, *, flags: int = 0, dialect: Dialect | None = None, device: Device = "auto"
) -> Result:
    """Whether the pattern matches the whole of each row."""
    return compile(pattern, flags, dialect=dialect).fullmatch(column, device=device)


def count(
    column: Column, pattern: AnyPattern, *, flags: int = 0, dialect: Dialect | None = None, device: Device = "auto"
) -> Result:
    """The number of matches in each row."""
    return compile(pattern, flags, dialect=dialect).count(column, device=device)


def find(column: Column, pattern: AnyPattern, *, flags: int = 0, dialect: Dialect | None = None, device: Device = "auto") -> Result:
    """Where each row's first match starts, or -1."""
    return compile(pattern, flags, dialect=dialect).find(column, device=device)


def findall(
    column: Column,
    pattern: AnyPattern,
    *,
    expand: bool = False,
    flags: int = 0, dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """A list for each row, as `re.findall`."""
    return compile(pattern, flags, dialect=dialect).findall(column, expand=expand, device=device)


def extract(
    column: Column,
    pattern: AnyPattern,
    groups: Groups = None,
    *,
    types: Types = None,
    on_error: OnError = "raise",
    year: Year = None,
    flags: int = 0, dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """A struct of the first match's groups for each row."""
    return compile(pattern, flags, dialect=dialect).extract(
        column, groups, types=types, on_error=on_error, year=year, device=device
    )


def extract_all(
    column: Column,
    pattern: AnyPattern,
    groups: Groups = None,
    *,
    flags: int = 0, dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """A list for each row, with a struct of groups for each match."""
    return compile(pattern, flags, dialect=dialect).extract_all(column, groups, device=device)


def spans(
    column: Column, pattern: AnyPattern, *, flags: int = 0, dialect: Dialect | None = None, device: Device = "auto"
) -> Result:
    """For each row, match and group, `{start, end}` or null."""
    return compile(pattern, flags, dialect=dialect).spans(column, device=device)


def replace(
    column: Column,
    pattern: AnyPattern,
    replacement: str | bytes,
    count: int = 0,
    literal: bool = False,
    *,
    flags: int = 0, dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """Each row with its matches replaced, as by `re.sub`."""
    return compile(pattern, flags, dialect=dialect).replace(column, replacement, count, literal, device=device)


def split(
    column: Column,
    pattern: AnyPattern,
    maxsplit: int = 0,
    *,
    expand: bool = False,
    flags: int = 0, dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """A list for each row, as the dialect splits."""
    return compile(pattern, flags, dialect=dialect).split(column, maxsplit, expand=expand, device=device)


def rsplit(
    column: Column,
    pattern: AnyPattern,
    maxsplit: int = 0,
    *,
    expand: bool = False,
    flags: int = 0, dialect: Dialect | None = None,
    device: Device = "auto",
) -> Result:
    """As `split`, but at the last `maxsplit` matches."""
    return compile(pattern, flags, dialect=dialect).rsplit(column, maxsplit, expand=expand, device=device)
