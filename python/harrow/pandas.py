"""`Series.harrow` for pandas. It is there once both pandas and harrow are imported."""

from typing import Any

import pandas as pd
import pyarrow as pa

from harrow._accessor import Accessor, Call, CallByRow


def apply_to_series(series: Any, call: Call) -> Any:
    """A Series with the same index, or a DataFrame where the result has fields."""
    result = call(series)
    if not pa.types.is_struct(result.dtype.pyarrow_dtype):
        return result
    records = pa.array(result)
    columns = {
        field.name: pd.arrays.ArrowExtensionArray(values)
        for field, values in zip(records.type, records.flatten(), strict=True)
    }
    return pd.DataFrame(columns, index=series.index, copy=False)


class SeriesAccessor(Accessor):
    """Harrow's operations on a pandas Series. `extract` and `expand=True` give a DataFrame."""

    def _apply(self, call: Call) -> Any:
        return apply_to_series(self._column, call)

    def _apply_by_row(self, call: CallByRow, patterns: Any) -> Any:
        if isinstance(patterns, pd.Series) and not patterns.index.equals(self._column.index):
            patterns = patterns.reindex(self._column.index)  # pandas pairs rows by their labels
        return self._apply(call.given(patterns))


pd.api.extensions.register_series_accessor("harrow")(SeriesAccessor)
