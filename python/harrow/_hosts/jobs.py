"""What the adapters share: a prepared operation for a host's call, or the reason to decline it."""

import functools
import re
import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from harrow import _core
from harrow._acceleration import is_active, record, weighs_speed
from harrow._dialects import Dialect
from harrow._errors import LimitError

# With less text, a host is done before Harrow has planned.
LEAST_BYTES = 32 << 10
_MOST_BYTES_OF_BRIEF_CALL = 128 << 10
# Python's strings and scattered views are copied whole, where a host stops at a row's first match.
_LONGEST_MEAN_ROW_FOR_FIRST_MATCH = 1024
_READS_TO_THE_END = ("count", "findall", "extract_all", "split", "replace")

# The characters that a host's Unicode has and Harrow's has not, or the other way round, and those
# that later versions gave a case or another category.
_NEWER = r"[\p{Cn}\u019b\u0264\u0295\u0363-\u036f\u1dd3-\u1de6\ua7d3\ua7d5\U0001171e]"
_OLDER = r"[\p{Age=15.0}--\p{Age=%s}]"
_PYTHON_UNICODE = unicodedata.unidata_version.removesuffix(".0")

T = TypeVar("T")


class Declined(Exception):  # noqa: N818
    """The call goes to the host. The message says why, and never quotes a pattern or a row."""


class Task(NamedTuple):
    dialect: Dialect
    pattern: str
    operation: str
    flags: int = 0
    groups: tuple[int, ...] = ()
    replacement: str = ""
    most: int = 0
    in_bytes: bool = True

    def request(self) -> _core.Request:
        template = [self.replacement.encode()]
        return _core.Request(
            self.operation, self.groups, template, self.most, False, False, self.in_bytes
        )


class Job:
    """A task, compiled."""

    def __init__(self, task: Task) -> None:
        limits = _core.DEFAULT_COMPILED_BYTES, _core.DEFAULT_STEPS_PER_ROW
        dialect = _core.parse_dialect(task.dialect)
        pattern = _core.Pattern(task.pattern.encode(), dialect, task.flags, *limits)
        self.task = task
        self.traits = pattern.traits()
        self.group_names = pattern.group_names()
        self.guard = _guard_for(task.dialect) if _needs_unicode_tables(task) else None
        self._may_backtrack = self.traits.refers_to_groups
        self._prepared = _core.Prepared(pattern, task.request())

    def check_row_length(self, rows: int, text_bytes: int) -> None:
        stops_early = self.task.operation not in _READS_TO_THE_END or self.task.most > 0
        is_long = text_bytes > _LONGEST_MEAN_ROW_FOR_FIRST_MATCH * rows
        if stops_early and is_long and weighs_speed():
            raise Declined("the rows are long, and only their first match is wanted")

    def run(self, column: _core.Column, threads: int = 0) -> _core.Array:
        is_brief = column.text_bytes() <= _MOST_BYTES_OF_BRIEF_CALL and not self._may_backtrack
        run = self._prepared.run_watching_briefly if is_brief else self._prepared.run_watching
        try:
            result, saw_non_ascii = run(column, 1 if is_brief else threads, self.guard is not None)
        except LimitError:
            raise Declined("a row is past one of Harrow's limits") from None
        if saw_non_ascii:
            check_characters(self.guard, column, threads)
        return result


def _needs_unicode_tables(task: Task) -> bool:
    names_class = r"\\[pP]" if task.dialect == "re2" else r"\\[pPwWdDbB<>]"
    ignores_case = task.flags & re.IGNORECASE or re.search(r"\(\?\w*i", task.pattern)
    goes_beyond_ascii = not task.pattern.isascii() or re.search(r"\\[xuU0-7]", task.pattern)
    return bool(re.search(names_class, task.pattern) or (ignores_case and goes_beyond_ascii))


@functools.cache
def _guard_for(dialect: Dialect) -> _core.Prepared:
    text = _NEWER
    if dialect == "python" and float(_PYTHON_UNICODE) <= 15:
        text = _OLDER % _PYTHON_UNICODE
    limits = _core.DEFAULT_COMPILED_BYTES, _core.DEFAULT_STEPS_PER_ROW
    pattern = _core.Pattern(text.encode(), _core.Dialect.rust, 0, *limits)
    return _core.Prepared(pattern, Task("rust", text, "contains").request())


def check_characters(guard: _core.Prepared | None, column: _core.Column, threads: int) -> None:
    if guard is not None and guard.run(column, threads).has_true():
        raise Declined("the text has a character on which the versions of Unicode differ")


@functools.lru_cache(maxsize=64)
def _compile(task: Task) -> Job | None:
    try:
        return Job(task)
    except ValueError:
        return None


def job_for(task: Task) -> Job:
    job = _compile(task)
    if job is None:
        raise Declined("Harrow refuses the pattern, its flags or its template")
    if job.traits.refers_to_groups and weighs_speed():
        raise Declined("a backreference is no faster in Harrow")
    return job


def forget_jobs() -> None:
    _compile.cache_clear()


def check_size(text_bytes: int) -> None:
    """Before any compiling."""
    if text_bytes < LEAST_BYTES and weighs_speed():
        raise Declined("the column is too short to gain")


def attempt(function: str, ours: Callable[[], T], theirs: Callable[[], T]) -> T:
    """Harrow's answer, or else the host's. An error of the host's has nothing chained to it."""
    if is_active():
        try:
            result = ours()
        except Declined as declined:
            record(function, str(declined))
        else:
            record(function)
            return result
    return theirs()


def require_type(value: Any, kind: type, what: str) -> None:
    if type(value) is not kind:
        raise Declined(f"the {what} is not a plain {kind.__name__}")
