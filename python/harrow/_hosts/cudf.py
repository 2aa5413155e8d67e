"""The regex methods of cuDF's string columns, which its `.str` methods call."""

import functools
import re
from collections.abc import Callable
from typing import Any

import cudf
import numpy as np
import pylibcudf as plc
from cudf.core.column.column import ColumnBase
from cudf.core.column.string import StringColumn
from cudf.utils.dtypes import dtype_from_pylibcudf_column, get_dtype_of_same_kind

from harrow import _functions
from harrow._acceleration import weighs_speed
from harrow._errors import LimitError
from harrow._hosts.cudf_patterns import read_pattern, read_template
from harrow._hosts.jobs import Declined, attempt, require_type
from harrow._hosts.re_calls import job_for_re
from harrow._pattern import Pattern

# For fewer, planning a pattern is taken to cost more than it saves.
_LEAST_ROWS = 10_000


def _compile(
    column: Any, text: str, flags: int = 0, *, reads_groups: bool = False, finds_all: bool = False
) -> Pattern:
    require_type(text, str, "pattern")
    if len(column) < (_LEAST_ROWS if weighs_speed() else 1) or column.null_count == len(column):
        raise Declined("the column is too short to gain")
    try:
        regex = re.compile(text, flags)
    except (re.error, OverflowError, RecursionError):
        raise Declined("Harrow refuses the pattern, its flags or its template") from None
    reading = read_pattern(text, flags)
    if reads_groups and (reading.repeats_a_capture or regex.groups == 0):
        raise Declined("the pattern has no group, or repeats one")
    if job_for_re(regex, "contains").traits.can_be_empty and finds_all:
        raise Declined("cuDF searches in its own way for a pattern that can be empty")
    if reading.doubtful is not None:
        rows = _functions.contains(column.plc_column, reading.doubtful)
        if cudf.Series.from_pylibcudf(rows).any():
            raise Declined("the text has a character that cuDF classes in its own way")
    return _functions.compile(text if reads_groups else reading.without_captures, int(flags))


def _of_same_kind(column: Any, result: Any, dtype: Any) -> Any:
    return ColumnBase.create(result, get_dtype_of_same_kind(column.dtype, dtype))


def _as_table(column: Any, fields: Any) -> dict[int, Any]:
    return dict(enumerate(ColumnBase.create(field, column.dtype) for field in fields.children()))


def _most(count: int) -> int:
    require_type(count, int, "count")
    if not (count == -1 or 0 < count < 2**31):
        raise Declined("the count is out of range")
    return max(count, 0)


def _contains(column: Any, pattern: str, flags: int) -> Any:
    result = _compile(column, pattern, flags).contains(column.plc_column)
    return _of_same_kind(column, result, np.dtype(np.bool_))


def _matches(column: Any, pattern: str, flags: int) -> Any:
    result = _compile(column, pattern, flags).match(column.plc_column)
    return _of_same_kind(column, result, np.dtype(np.bool_))


def _count(column: Any, pattern: str, flags: int) -> Any:
    result = _compile(column, pattern, flags, finds_all=True).count(column.plc_column)
    return _of_same_kind(column, result, np.dtype(np.int32))


def _find(column: Any, method: object, pat: str, flags: int = 0) -> Any:
    finds_all = method is plc.strings.findall.findall
    compiled = _compile(column, pat, flags, finds_all=finds_all)
    if finds_all and compiled.pattern != pat:
        raise Declined("the pattern has a group")
    result = (compiled.findall if finds_all else compiled.find)(column.plc_column)
    return _of_same_kind(column, result, dtype_from_pylibcudf_column(result))


def _extract(column: Any, pattern: str, flags: int) -> Any:
    compiled = _compile(column, pattern, flags, reads_groups=True)
    return _as_table(column, compiled.extract(column.plc_column))


def _replace(column: Any, pattern: str, replacement: str, max_replace_count: int = -1) -> Any:
    compiled = _compile(column, pattern, finds_all=True)
    result = compiled.replace(column.plc_column, replacement, _most(max_replace_count), True)
    return ColumnBase.create(result, column.dtype)


def _replace_with_groups(column: Any, pattern: str, replacement: str) -> Any:
    require_type(replacement, str, "replacement")
    compiled = _compile(column, pattern, reads_groups=True, finds_all=True)
    result = compiled.replace(column.plc_column, read_template(replacement, compiled.groups))
    return ColumnBase.create(result, column.dtype)


def _splitting(operation: str, expand: bool) -> Callable[..., Any]:
    def split(column: Any, pattern: str, maxsplit: int) -> Any:
        method = getattr(_compile(column, pattern, finds_all=True), operation)
        result = method(column.plc_column, _most(maxsplit), expand=expand)
        if expand:
            return _as_table(column, result)
        return _of_same_kind(column, result, cudf.ListDtype(column.dtype))

    return split


_METHODS: dict[str, Callable[..., Any]] = {
    "contains_re": _contains,
    "matches_re": _matches,
    "count_re": _count,
    "findall": _find,
    "extract": _extract,
    "replace_re": _replace,
    "replace_with_backrefs": _replace_with_groups,
    "split_re": _splitting("split", expand=True),
    "rsplit_re": _splitting("rsplit", expand=True),
    "split_record_re": _splitting("split", expand=False),
    "rsplit_record_re": _splitting("rsplit", expand=False),
}


def _wrap(name: str, original: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(original)
    def method(column: Any, *arguments: Any, **options: Any) -> Any:
        def ours() -> Any:
            try:
                with column.access(mode="read", scope="internal"):
                    return _METHODS[name](column, *arguments, **options)
            except LimitError:
                raise Declined("a row is past one of Harrow's limits") from None

        return attempt(f"cudf.{name}", ours, lambda: original(column, *arguments, **options))

    return method


PATCHES = [(StringColumn, name, functools.partial(_wrap, name)) for name in _METHODS]
