"""A stand-in for the part of cuDF that Harrow calls, on the simulator."""

from types import SimpleNamespace

import pyarrow as pa
import pyarrow.compute as pc
import pylibcudf as plc

from cudf.core.column.string import StringColumn


class CategoricalDtype:
    def __init__(self, categories):
        self.categories = SimpleNamespace(dtype=categories.type)


def ListDtype(element_type):  # noqa: N802
    return pa.list_(element_type)


def _with_names(kind, names):
    if pa.types.is_struct(kind):
        return pa.struct(
            (name, _with_names(field.type, inner))
            for (name, inner), field in zip(names.items(), kind, strict=True)
        )
    is_list = pa.types.is_list(kind)
    return pa.list_(_with_names(kind.value_type, [*names.values()][-1])) if is_list else kind


class Series:
    def __init__(self, data, index=None, name=None):
        self._array = data if isinstance(data, pa.Array) else pa.array(data)
        self.index = pa.array(range(len(data)) if index is None else index)
        self.name = name

    def _like(self, array):
        return Series(array, self.index, self.name)

    @property
    def _column(self):
        return StringColumn.create(self.to_pylibcudf()[0], self.dtype)

    @property
    def dtype(self):
        is_coded = pa.types.is_dictionary(self._array.type)
        return CategoricalDtype(self._array.dictionary) if is_coded else self._array.type

    @property
    def dt(self):
        return SimpleNamespace(
            tz_localize=lambda tz: self._like(pc.assume_timezone(self._array, tz))
        )

    def __getitem__(self, rows):
        return Series(self._array[rows], self.index[rows], self.name)

    def any(self):
        return pc.any(self._array).as_py()

    def astype(self, dtype):
        is_coded = isinstance(dtype, str) and dtype == "category"
        return self._like(self._array.dictionary_encode() if is_coded else self._array.cast(dtype))

    def to_arrow(self):
        return self._array

    def to_pylibcudf(self):
        values = getattr(self._array, "indices", self._array)
        return plc.Column(values), {"name": self.name, "index": self.index}

    @classmethod
    def from_pylibcudf(cls, col, metadata=None):
        return cls(col.array, **metadata or {})


class DataFrame(dict):
    @property
    def columns(self):
        return list(self)

    @classmethod
    def from_pylibcudf(cls, table, metadata=None):
        assert set(metadata) == {"columns", "child_names", "index"}
        parts = zip(
            metadata["columns"], table.columns(), metadata["child_names"].values(), strict=True
        )
        return cls(
            (
                name,
                Series(
                    column.array.view(_with_names(column.array.type, names)),
                    metadata["index"],
                    name,
                ),
            )
            for name, column, names in parts
        )


def _register_series_accessor(name):
    return lambda accessor: setattr(Series, name, property(accessor))


__version__ = "26.10.02"
api = SimpleNamespace(
    extensions=SimpleNamespace(register_series_accessor=_register_series_accessor)
)
