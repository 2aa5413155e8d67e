"""The regex methods of Polars' `.str`. A Series goes through its expressions.

Each becomes an elementwise function, so that predicates and projections are still pushed down. The
arguments are checked as the expression is built, and the data in each batch.
"""

import contextvars
import functools
import inspect
import re
import string
from collections.abc import Sequence
from typing import Any

import polars as pl
from polars._utils.wrap import wrap_s
from polars.expr.string import ExprStringNameSpace
from polars.series.string import StringNameSpace

from harrow import _core
from harrow._acceleration import record, weighs_speed
from harrow._hosts.jobs import (
    LEAST_BYTES,
    Declined,
    Job,
    Task,
    attempt,
    check_characters,
    job_for,
    require_type,
)

_OPERATIONS = {
    "contains": "contains",
    "count_matches": "count",
    "find": "find",
    "extract": "extract",
    "extract_all": "findall",
    "extract_groups": "extract",
    "replace": "replace",
    "replace_all": "replace",
    "split": "split",
}
_ORIGINALS = {name: getattr(ExprStringNameSpace, name) for name in _OPERATIONS}
# A batch of up to this many rows is one of many, which Polars' own threads share out.
_MORSEL_ROWS = 100_000
_MOST_PATTERNS_OF_A_COLUMN = 32

_PySeries = type(pl.Series()._s)
_is_short_series = contextvars.ContextVar("harrow.polars.is_short_series", default=False)


def _in_polars(name: str, text: pl.Series, options: dict[str, Any], pattern: Any) -> pl.Series:
    columns = {"text": text}
    if isinstance(pattern, pl.Series):
        rows = len(pattern) if len(text) == 1 else len(text)  # a literal comes as one row
        given = {"text": text, "pattern": pattern}
        columns = {
            key: own.new_from_index(0, rows) if len(own) == 1 else own for key, own in given.items()
        }
        pattern = pl.col("pattern")
    expression = _ORIGINALS[name](pl.col("text").str, pattern, **options)
    return pl.DataFrame(columns).select_seq(expression).to_series().alias(text.name)


@functools.lru_cache(maxsize=256)
def _result_type(name: str, pattern: str, options: tuple[tuple[str, Any], ...]) -> Any:
    """None if Polars refuses the call, or with `strict=False` the pattern."""
    try:
        _in_polars("contains", pl.Series([""]), {}, pattern)
        return _in_polars(name, pl.Series([""]), dict(options), pattern).dtype
    except (pl.exceptions.PolarsError, OverflowError, TypeError):
        return None


@functools.lru_cache(maxsize=256)
def _answer_to_null(name: str, pattern: str, options: Any, column: str, dtype: Any) -> pl.Series:
    return _in_polars(name, pl.Series(column, [None], dtype), dict(options), pattern)


def _task_of(name: str, pattern: str, options: dict[str, Any]) -> Task:
    task = Task("rust", pattern, _OPERATIONS[name])
    if name == "find":  # later versions count characters
        return task._replace(in_bytes=_in_polars(name, pl.Series(["éa"]), {}, "a")[0] == 2)
    if name == "extract":
        require_type(group := options.get("group_index", 1), int, "group")
        return task._replace(groups=(min(group, 2**31 - 1),))
    if name == "extract_all":
        return task._replace(groups=(0,))
    if options.get("inclusive") or options.get("n", 1) != 1:
        raise Declined("it has an option that Harrow does not take")
    if task.operation != "replace":
        return task
    require_type(template := options["value"], str, "replacement")
    if "$" in template and not set(pattern) & set(string.punctuation):
        raise Declined("Polars does not read the template of a pattern that is plain text")
    return task._replace(replacement=template, most=int(name == "replace"))


def _job_of(name: str, pattern: str, options: dict[str, Any]) -> tuple[Job, Any]:
    job = job_for(_task_of(name, pattern, options))
    dtype = _result_type(name, pattern, tuple(options.items()))
    if dtype is None:
        raise Declined("Polars refuses the call")
    return job, dtype


def _series(array: _core.Array) -> Any:
    return wrap_s(_PySeries.from_arrow_c_array(array))


def _as_polars_gives(name: str, text: pl.Series, result: _core.Array, dtype: Any) -> Any:
    if name == "extract":
        return _series(result.child(0))
    if name == "extract_groups":
        fields = {field.name: _series(result.child(i)) for i, field in enumerate(dtype.fields)}
        records = pl.DataFrame(fields).to_struct()
        if not text.has_nulls():
            return records
        return pl.select(pl.when(text.is_not_null()).then(records)).to_series()
    # A position of -1 becomes null.
    return _series(result).cast(dtype, strict=False) if dtype == pl.UInt32 else _series(result)


def _threads_for(text: pl.Series) -> int:
    return 1 if len(text) <= _MORSEL_ROWS else min(_core.threads(), pl.thread_pool_size())


def _column_of(series: pl.Series) -> _core.Column:
    if series.dtype != pl.String:
        raise Declined("the column is not of the type String")
    return _core.Column(series.__arrow_c_stream__())


class _Function:
    """One method with its arguments, as a function of batches. It can be pickled with a plan."""

    def __init__(self, name: str, pattern: str | None, options: dict[str, Any]) -> None:
        self._name, self._pattern, self._options = name, pattern, options
        self._option_items = tuple(options.items())
        self._job, self.dtype = _job_of(name, "." if pattern is None else pattern, options)
        self._by_row = (
            _core.PreparedByRow(self._job.task.request(), _core.Dialect.rust, 0)
            if pattern is None
            else None
        )

    def __reduce__(self) -> tuple[type["_Function"], tuple[object, ...]]:
        return _Function, (self._name, self._pattern, self._options)

    def __call__(self, inputs: Sequence[pl.Series], **_: Any) -> pl.Series:
        text = inputs[0]
        # A scan asks what a null gives several times for each row group.
        if self._by_row is None and text._s.len() == 1 == text._s.null_count():
            return _answer_to_null(
                self._name, self._pattern, self._option_items, text.name, text.dtype
            )
        try:
            result = self._run(*inputs)
        except Declined as declined:
            record(f"polars.str.{self._name}, for a batch", str(declined))
        else:
            answer: pl.Series = _as_polars_gives(self._name, text, result, self.dtype)
            answer._s.rename(text.name)
            return answer
        pattern = inputs[1] if self._pattern is None else self._pattern
        return _in_polars(self._name, text, self._options, pattern)

    def _run(self, text: pl.Series, patterns: Any = None) -> _core.Array:
        column, threads = _column_of(text), _threads_for(text)
        if self._by_row is None:
            self._job.check_row_length(len(text), column.text_bytes())
            return self._job.run(column, threads)
        own = _column_of(patterns)
        distinct = patterns.unique().drop_nulls()
        if len(patterns) != len(text) or len(distinct) > _MOST_PATTERNS_OF_A_COLUMN:
            raise Declined("the patterns are too many, or not one for each row")
        jobs = [_job_of(self._name, pattern, self._options)[0] for pattern in distinct]
        check_characters(next((job.guard for job in jobs if job.guard), None), column, threads)
        self._job.check_row_length(len(text), column.text_bytes())
        return self._by_row.run(column, own, threads)


def _accelerated(name: str, text: pl.Expr, pattern: Any, options: dict[str, Any]) -> pl.Expr:
    if _is_short_series.get():
        raise Declined("the column is too short to gain")
    if any(type(value) not in (str, int, bool) for value in options.values()):
        raise Declined("an argument beside the pattern is not a constant")
    inputs = [text]
    if isinstance(pattern, pl.Expr) and name in ("contains", "count_matches", "find"):
        if weighs_speed():
            raise Declined("Polars is as fast with a pattern from a column")
        inputs, pattern = [text, pattern], None
        if any(own.meta.has_multiple_outputs() for own in inputs):
            raise Declined("it has several columns, and a pattern from a column")
    else:
        require_type(pattern, str, "pattern")
        if name == "contains" and re.fullmatch(r"[\w /:=,@-]*", pattern) and weighs_speed():
            raise Declined("Polars finds plain text as fast")
    function = _Function(name, pattern, options)
    return pl.map_batches(inputs, function, function.dtype, is_elementwise=True)


def _wrap_expression(name: str, original: Any) -> Any:
    signature = inspect.signature(original)
    pattern_name = list(signature.parameters)[1]
    literal = signature.parameters.get("literal")
    is_literal = name == "split" if literal is None else literal.default

    @functools.wraps(original)
    def wrapper(self: Any, *arguments: Any, **options: Any) -> Any:
        try:
            given = signature.bind(self, *arguments, **options).arguments
        except TypeError:
            given = {"literal": True}
        if given.get("literal", is_literal):
            return original(self, *arguments, **options)
        text, pattern = pl.Expr._from_pyexpr(given.pop("self")._pyexpr), given.pop(pattern_name)
        return attempt(
            f"polars.str.{name}",
            lambda: _accelerated(name, text, pattern, given),
            lambda: original(self, *arguments, **options),
        )

    return wrapper


def _wrap_series(original: Any) -> Any:
    """Only a Series knows its size beforehand."""

    @functools.wraps(original)
    def wrapper(self: Any, *arguments: Any, **options: Any) -> Any:
        token = _is_short_series.set(self._s.estimated_size() < LEAST_BYTES and weighs_speed())
        try:
            return original(self, *arguments, **options)
        finally:
            _is_short_series.reset(token)

    return wrapper


PATCHES = [
    *(
        (ExprStringNameSpace, name, functools.partial(_wrap_expression, name))
        for name in _OPERATIONS
    ),
    *((StringNameSpace, name, _wrap_series) for name in _OPERATIONS),
]
