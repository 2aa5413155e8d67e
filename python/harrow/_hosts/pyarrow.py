"""The regex functions of `pyarrow.compute`, through which pandas' Arrow strings go too."""

import functools
import re
from collections.abc import Callable
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from harrow._columns import import_column, to_pyarrow
from harrow._hosts.jobs import Declined, Job, Task, attempt, check_size, job_for, require_type

_OWN_LOOP = "PyArrow searches in its own way for a pattern that can be empty or has an anchor"


def _searching(operation: str) -> Callable[..., Task]:
    def task(pattern: str, *, ignore_case: bool = False) -> Task:
        return Task("re2", pattern, operation, re.IGNORECASE if ignore_case else 0)

    return task


def _most(count: int | None) -> int:
    if count is None or count == -1:
        return 0
    require_type(count, int, "count")
    if not 0 < count < 2**31:
        raise Declined("the count is out of range")
    return count


def _extract(pattern: str) -> Task:
    return Task("re2", pattern, "extract")


def _replace(pattern: str, replacement: str, *, max_replacements: int | None = None) -> Task:
    require_type(replacement, str, "replacement")
    return Task("re2", pattern, "replace", replacement=replacement, most=_most(max_replacements))


def _split(pattern: str, *, max_splits: int | None = None) -> Task:
    return Task("re2", pattern, "split", most=_most(max_splits))


_TASKS: dict[str, Callable[..., Task]] = {
    "match_substring_regex": _searching("contains"),
    "count_substring_regex": _searching("count"),
    "find_substring_regex": _searching("find"),
    "extract_regex": _extract,
    "replace_substring_regex": _replace,
    "split_pattern_regex": _split,
}


def _check_agreement(job: Job) -> None:
    """PyArrow's own loops cut off the text before each search, and for a count, after the match."""
    task, traits = job.task, job.traits
    is_counted = task.operation == "replace" and task.most > 0
    has_own_loop = is_counted or task.operation in ("count", "split")
    if has_own_loop and (traits.can_be_empty or traits.looks_behind):
        raise Declined(_OWN_LOOP)
    if is_counted and traits.looks_ahead:
        raise Declined(_OWN_LOOP)
    if traits.can_be_empty and r"\B" in task.pattern:
        raise Declined(r"RE2's \B can match inside a character")
    if task.operation == "extract" and len(set(job.group_names) - {""}) < len(job.group_names):
        raise Declined("a group has no name of its own")


@functools.lru_cache(maxsize=64)
def _result_type(original: Any, text_type: Any, arguments: Any, options: Any) -> Any:
    """None if PyArrow refuses the call."""
    try:
        return original(pa.array([""], text_type), *arguments, **dict(options)).type
    except (pa.ArrowException, ValueError, TypeError, OverflowError):
        return None


@functools.cache
def _reads_utf8(original: Any) -> bool:
    return bool(original(pa.array(["é"]), "^.$")[0].as_py() == 0)


def _with_empty_groups(records: Any) -> Any:
    fields = [records.field(i).fill_null("") for i in range(records.type.num_fields)]
    return pa.StructArray.from_arrays(fields, fields=list(records.type), mask=records.is_null())


def _answer(name: str, original: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    strings = arguments[0] if arguments else None
    if not isinstance(strings, pa.Array | pa.ChunkedArray) or not getattr(strings, "is_cpu", True):
        raise Declined("the input is not an array")
    if strings.type not in (pa.string(), pa.large_string()):
        raise Declined("the array does not hold plain strings")
    check_size(strings.nbytes)
    try:
        task = _TASKS[name](*arguments[1:], **options)
    except TypeError:
        raise Declined("it has an option that Harrow does not take") from None
    require_type(task.pattern, str, "pattern")
    job = job_for(task)
    _check_agreement(job)
    wanted = _result_type(original, strings.type, arguments[1:], tuple(options.items()))
    if wanted is None:
        raise Declined("PyArrow refuses the call")
    if task.operation == "find" and not _reads_utf8(original):
        raise Declined("this version of PyArrow finds positions as if the text were Latin-1")
    result = to_pyarrow(job.run(import_column(strings)))
    if task.operation == "extract":
        result = _with_empty_groups(result)
    if result.type != wanted and not pa.types.is_integer(wanted):
        raise Declined("the result is too large for one array")
    result = result if result.type == wanted else result.cast(wanted)
    return pa.chunked_array([result]) if isinstance(strings, pa.ChunkedArray) else result


def _wrap(name: str, original: Any) -> Any:
    @functools.wraps(original)
    def wrapper(*arguments: Any, **options: Any) -> Any:
        return attempt(
            f"pyarrow.compute.{name}",
            lambda: _answer(name, original, arguments, options),
            lambda: original(*arguments, **options),
        )

    return wrapper


PATCHES = [(pc, name, functools.partial(_wrap, name)) for name in _TASKS]
