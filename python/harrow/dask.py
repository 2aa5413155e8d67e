"""`Series.harrow` for Dask. It is there once both `dask.dataframe` and harrow are imported."""

from typing import Any

from dask.dataframe.extensions import register_series_accessor

from harrow._accessor import Accessor, Call
from harrow.pandas import apply_to_series


class SeriesAccessor(Accessor):
    """The pandas accessor, partition by partition. Workers need only have harrow installed."""

    def _is_column(self, pattern: object) -> bool:
        return False  # its rows would have to be cut as the partitions are

    def _apply(self, call: Call) -> Any:
        call.empty_result()  # refuses what no metadata could describe
        meta = apply_to_series(self._column._meta, call)
        return self._column.map_partitions(apply_to_series, call, meta=meta)


register_series_accessor("harrow")(SeriesAccessor)
