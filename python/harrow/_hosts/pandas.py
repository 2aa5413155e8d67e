"""The `.str` methods that pandas answers with `re`. The others go through `pyarrow.compute`.

pandas checks the arguments, chooses the engine, compiles the pattern, and then maps a small
function over the rows. Harrow steps in only there: it tells from that function what is asked, and
gives pandas one that replays its answers. So missing values and dtypes stay pandas' own business.
"""

import functools
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.core.arrays.string_ import BaseStringArray
from pandas.core.arrays.string_arrow import ArrowStringArray
from pandas.core.strings import accessor
from pandas.core.strings.object_array import ObjectStringArrayMixin

from harrow._columns import import_column, to_pyarrow
from harrow._hosts.jobs import Declined, attempt, check_size, require_type
from harrow._hosts.re_calls import job_for_re

# For each of pandas' methods, the one of `re` that its function calls.
_RE_METHODS = {
    "contains": "search",
    "match": "match",
    "fullmatch": "fullmatch",
    "count": "findall",
    "findall": "findall",
    "replace": "sub",
    "split": "split",
}
# What a call of `re` costs beside its text, as so many bytes.
_BYTES_PER_CALL = 64


class _Asked(NamedTuple):
    operation: str
    regex: re.Pattern[str]
    variables: dict[str, Any]


def _recognise(function: Any) -> _Asked | None:
    owner = getattr(function, "__self__", None)
    if isinstance(owner, re.Pattern):
        return _Asked("findall", owner, {}) if function.__name__ == "findall" else None
    place = re.search(r"\._str_(\w+)\.<locals>\.<lambda>$", getattr(function, "__qualname__", ""))
    if not place or not function.__module__.startswith("pandas."):
        return None
    code = function.__code__
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    variables = {name: cell.cell_contents for name, cell in cells}
    regex = variables.get("pat", variables.get("new_pat"))
    regex = variables.get("regex", variables.get("compiled", regex))
    if _RE_METHODS.get(place[1]) not in code.co_names or not isinstance(regex, re.Pattern):
        return None
    return _Asked(place[1], regex, variables)


def _text_of(array: Any) -> Any:
    check_size(_BYTES_PER_CALL * len(array))
    if isinstance(array, pd.arrays.ArrowExtensionArray):
        if array._pa_array.type not in (pa.string(), pa.large_string()):
            raise Declined("the column does not hold plain strings")
        return array._pa_array
    if not isinstance(array, pd.arrays.NumpyExtensionArray) or len(array) == 0:
        raise Declined("the column does not hold plain strings")
    values = np.asarray(array, dtype=object)
    if pd.api.types.infer_dtype(values, skipna=True) != "string":
        raise Declined("the column holds values that are not strings")
    try:
        return pa.array(values, pa.large_string(), from_pandas=True)
    except (UnicodeError, pa.ArrowException):
        raise Declined("the column holds values that are not Unicode text") from None


def _run(text: Any, regex: re.Pattern[str], operation: str, **settings: Any) -> Any:
    job = job_for_re(regex, operation, **settings)
    job.check_row_length(len(text), text.nbytes)
    return to_pyarrow(job.run(import_column(text)))


def _settings_of(asked: _Asked) -> dict[str, Any]:
    if asked.operation not in ("replace", "split"):
        return {}
    most: Any = asked.variables.get("n", asked.variables.get("count"))
    require_type(most, int, "count")
    if not 0 <= most < 2**31:
        raise Declined("the count is out of range")
    if asked.operation == "split":
        return {"most": most}
    template = asked.variables["repl"]
    require_type(template, str, "replacement")
    try:
        asked.regex.sub(template, "")
    except (re.error, IndexError):
        raise Declined("re refuses the template") from None
    return {"most": most, "replacement": template}


def _objects(array: Any) -> list[Any]:
    """As `to_pylist`, which makes a scalar of each value first."""
    if pa.types.is_struct(array.type):
        return list(zip(*map(_objects, array.flatten()), strict=True))
    if not pa.types.is_list(array.type) and not pa.types.is_large_list(array.type):
        return array.to_numpy(zero_copy_only=False).tolist()  # type: ignore[no-any-return]
    items, offsets = _objects(array.values), array.offsets.to_numpy().tolist()
    return list(map(items.__getitem__, map(slice, offsets, offsets[1:])))


def _answers(array: Any, asked: _Asked) -> tuple[Any, list[Any]]:
    """The text, and what the function would return for each row that is not missing."""
    text = _text_of(array)
    result = _run(text, asked.regex, asked.operation, **_settings_of(asked))
    return text, _objects(result.drop_null())


def _wrap_map(original: Any) -> Any:
    def replay(array: Any, asked: _Asked) -> Callable[[Any], Any]:
        return functools.partial(next, iter(_answers(array, asked)[1]))

    @functools.wraps(original)
    def wrapper(self: Any, f: Any, *arguments: Any, **options: Any) -> Any:
        if asked := _recognise(f):
            name = f"pandas.str.{asked.operation}"
            given = f
            f = attempt(name, lambda: replay(self, asked), lambda: given)
            # In case it is handed on to another of these wrappers.
            f = functools.partial(f) if f is given else f
        return original(self, f, *arguments, **options)

    return wrapper


def _wrap_elementwise(original: Any) -> Any:
    def answer(array: Any, asked: _Asked) -> list[list[Any]]:
        text, answers = _answers(array, asked)
        each = iter(answers)
        return [[next(each) if is_valid else None for is_valid in text.is_valid().to_numpy()]]

    @functools.wraps(original)
    def wrapper(self: Any, func: Any) -> Any:
        if not (asked := _recognise(func)):
            return original(self, func)
        name = f"pandas.str.{asked.operation}"
        return attempt(name, lambda: answer(self, asked), lambda: original(self, func))

    return wrapper


def _like(array: Any, texts: Any) -> Any:
    """A column of the type that pandas gives to groups."""
    if isinstance(array, pd.arrays.ArrowExtensionArray):
        return type(array)._from_sequence(texts.cast(array._pa_array.type), dtype=array.dtype)
    values = texts.to_numpy(zero_copy_only=False)
    values[texts.is_null().to_numpy(zero_copy_only=False)] = np.nan
    is_string = isinstance(array.dtype, pd.StringDtype)
    return pd.array(values, dtype=array.dtype) if is_string else values


def _labels(regex: re.Pattern[str]) -> Any:
    names = getattr(accessor, "get_group_names", None) or accessor._get_group_names
    return names(regex)


def _extract(array: Any, regex: re.Pattern[str], expand: bool) -> Any:
    records = _run(_text_of(array), regex, "extract")
    columns = [_like(array, texts) for texts in records.flatten()]
    if expand:
        return dict(zip(_labels(regex), columns, strict=True))
    if isinstance(columns[0], np.ndarray):
        # Alone, an unset group is None, and a missing value stays the kind that it was.
        is_unset = pc.and_(records.is_valid(), records.field(0).is_null())
        columns[0][is_unset.to_numpy(zero_copy_only=False)] = None
        values = np.asarray(array)
        np.putmask(columns[0], pd.isna(values), values)
    return columns[0]


def _wrap_extract(original: Any) -> Any:
    @functools.wraps(original)
    def wrapper(self: Any, pat: Any, flags: int = 0, expand: bool = True) -> Any:
        return attempt(
            "pandas.str.extract",
            lambda: _extract(self, re.compile(pat, flags=flags), expand),
            lambda: original(self, pat, flags, expand),
        )

    return wrapper


def _wrap_arrow_extract(original: Any) -> Any:
    @functools.wraps(original)
    def wrapper(self: Any, pat: Any, flags: int = 0, expand: bool = True) -> Any:
        regex = self._compile_re_fallback(pat, flags=flags)
        if not flags and regex is not pat and len(regex.groupindex) == regex.groups:
            return original(self, pat, flags, expand)  # through pyarrow.compute
        return attempt(
            "pandas.str.extract",
            lambda: _extract(self, regex, expand),
            lambda: original(self, pat, flags, expand),
        )

    return wrapper


def _index_of_matches(index: Any, matches: Any) -> Any:
    rows = pc.list_parent_indices(matches).to_numpy()
    numbers = np.arange(len(rows)) - matches.offsets.to_numpy()[rows]
    names = [*index.names, "match"]
    if index.dtype == np.int64:
        return pd.MultiIndex.from_arrays([index.to_numpy()[rows], numbers], names=names)
    # pandas infers the levels' types from the keys as objects.
    keys = list(index) if index.nlevels > 1 else [(key,) for key in index]
    pairs = zip(rows.tolist(), numbers.tolist(), strict=True)
    return pd.MultiIndex.from_tuples([(*keys[row], number) for row, number in pairs], names=names)


def _extract_all(original: Any, series: Any, regex: re.Pattern[str]) -> Any:
    if not isinstance(series, pd.Series):
        raise Declined("the input is an Index")
    matches = _run(_text_of(series.array), regex, "extract_all")
    if len(matches.values) == 0:
        return original(series.iloc[:0], regex)
    columns = [
        _like(series.array, pc.if_else(pc.equal(texts, ""), pa.scalar(None, texts.type), texts))
        for texts in matches.values.flatten()
    ]
    return series._constructor_expanddim(
        dict(zip(_labels(regex), columns, strict=True)),
        index=_index_of_matches(series.index, matches),
        columns=_labels(regex),
        dtype=accessor._result_dtype(series),
    )


def _wrap_extract_all(original: Any) -> Any:
    @functools.wraps(original)
    def wrapper(arr: Any, pat: Any, flags: int = 0) -> Any:
        return attempt(
            "pandas.str.extractall",
            lambda: _extract_all(original, arr, re.compile(pat, flags=flags)),
            lambda: original(arr, pat, flags),
        )

    return wrapper


_MAPPERS = [
    ObjectStringArrayMixin,
    BaseStringArray,
    ArrowStringArray,
    *BaseStringArray.__subclasses__(),
]
PATCHES = [
    *((owner, "_str_map", _wrap_map) for owner in set(_MAPPERS) if "_str_map" in vars(owner)),
    (pd.arrays.ArrowExtensionArray, "_apply_elementwise", _wrap_elementwise),
    (ObjectStringArrayMixin, "_str_extract", _wrap_extract),
    (accessor, "str_extractall", _wrap_extract_all),
]
if hasattr(pd.arrays.ArrowExtensionArray, "_compile_re_fallback"):
    PATCHES.append((pd.arrays.ArrowExtensionArray, "_str_extract", _wrap_arrow_extract))
